#include "base/time/zone_rule.h"

#include <string.h>
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

static int64_t take_number(Span *text)
{
    int64_t number = 0;
    for (; text->size && is_digit(*text->at) && number < 1000; *text = span_after(*text, 1))
        number = 10 * number + *text->at - '0';
    return number;
}

/* [+-]hh[:mm[:ss]] */
static int64_t take_time(Span *text)
{
    bool is_negative = !span_take(text, "+") && span_take(text, "-");
    int64_t time = HOUR * take_number(text);
    for (int64_t unit = 60; unit && span_take(text, ":"); unit /= 60)
        time += unit * take_number(text);
    return is_negative ? -time : time;
}

static void skip_name(Span *text)
{
    if (span_take(text, "<"))
        span_take_until(text, '>');
    else
        while (text->size && !strchr("0123456789+-,", *text->at))
            *text = span_after(*text, 1);
}

static bool take_change(Span *text, ZoneChange *change)
{
    if (!span_take(text, ","))
        return false;
    if (span_take(text, "M")) {
        change->kind = 'M';
        change->month = take_number(text);
        change->week = span_take(text, ".") ? take_number(text) : 0;
        span_take(text, ".");
    } else if (span_take(text, "J")) {
        change->kind = 'J';
    }
    change->day = take_number(text);
    change->time = span_take(text, "/") ? take_time(text) : 2L * HOUR;
    return true;
}

bool zone_rule_parse(Span text, ZoneRule *rule)
{
    ZoneChange *summer = &rule->changes[0];
    ZoneChange *winter = &rule->changes[1];
    *rule = (ZoneRule){{{0}}};
    skip_name(&text);
    winter->offset = -take_time(&text); /* POSIX counts westward */
    skip_name(&text);
    summer->offset = text.size && *text.at != ',' ? -take_time(&text) : winter->offset + HOUR;
    return take_change(&text, summer) && take_change(&text, winter) && !text.size;
}

static int64_t midnight(int year, int64_t month, int64_t day)
{
    return timegm(
        &(struct tm){.tm_year = year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day});
}

static int64_t day_of(const ZoneChange *change, int year)
{
    enum { THURSDAY = 4, DAYS_BEFORE_MARCH = 59 };
    if (change->kind == 'J' && change->day > DAYS_BEFORE_MARCH)
        return midnight(year, 3, change->day - DAYS_BEFORE_MARCH);
    if (change->kind != 'M')
        return midnight(year, 1, change->day + (change->kind != 'J'));
    int64_t first = midnight(year, change->month, 1);
    int64_t weekday = (first / DAY + THURSDAY) % 7; /* that of 1 January 1970 */
    int64_t day = first + DAY * ((change->day - weekday + 7) % 7 + 7 * (change->week - 1));
    return day < midnight(year, change->month + 1, 1) ? day
                                                      : day - 7L * DAY; /* week 5 is the last */
}

int64_t zone_rule_instant(const ZoneRule *rule, size_t change, int year)
{
    const ZoneChange *own = &rule->changes[change];
    return day_of(own, year) + own->time - rule->changes[!change].offset;
}
