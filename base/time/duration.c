#include "base/time/duration.h"

#include <ctype.h>
#include <strings.h>

#include "base/time/time_text.h"

static const TimeUnit units[] = {
    {"s", "seconds", 1}, {"min", "minutes", 60}, {"h", "hours", 3600}, {"d", "days", 86400}};

const TimeUnit *time_unit_for(double seconds)
{
    size_t i = COUNT_OF(units) - 1;
    while (i && seconds < 3 * units[i].seconds)
        i--;
    return &units[i];
}

NumberStatus seconds_parse(Span text, Time *time)
{
    return number_parse_scaled(text, SECOND, TIME_LIMIT, time);
}

/* All three parts are required unless days come first: `30:00` is minutes to Slurm and hours to a
 * spreadsheet. */
static bool parse_clock(Span text, bool follows_days, Wide *total)
{
    int hours;
    int minutes;
    Time seconds = 0;
    if (!take_hours_and_minutes(&text, &hours, &minutes) ||
        ((text.size || !follows_days) && !(span_take(&text, ":") && take_seconds(&text, &seconds))))
        return false;
    *total += (Wide)hours * HOUR + (Wide)minutes * MINUTE + seconds;
    return !text.size;
}

/* Slurm's `1-12` and `1-12:30:00`, HTCondor's `1+12:30:00`, and PBS's `1:12:30:00`. */
static bool parse_days_and_clock(Span text, Wide *total)
{
    int days;
    int hours;
    if (!take_digits(&text, 1, 9, &days))
        return false;
    *total = (Wide)days * DAY;
    if (span_take(&text, ":"))
        return parse_clock(text, false, total);
    if (!span_take(&text, "-") && !span_take(&text, "+"))
        return false;
    if (memchr(text.at, ':', text.size))
        return parse_clock(text, true, total);
    bool is_whole = take_digits(&text, 1, 2, &hours) && hours < 24 && !text.size;
    *total += (Wide)hours * HOUR;
    return is_whole;
}

/* 0 for a word that names none. */
static Time take_unit(Span *text)
{
    static const struct {
        const char *names;
        Time size;
    } known[] = {{"s,sec,secs,second,seconds", SECOND},
                 {"m,min,mins,minute,minutes", MINUTE},
                 {"h,hr,hrs,hour,hours", HOUR},
                 {"d,day,days", DAY},
                 {"w,week,weeks", 7 * DAY},
                 {"ms", SECOND / 1000}};
    Span word = {text->at, 0};
    while (word.size < text->size && isalpha((unsigned char)word.at[word.size]) &&
           !(word.size && word.at[word.size] == 'T' && word.at[0] == 'D'))
        word.size++;
    *text = span_after(*text, word.size);
    for (size_t i = 0; word.size && i < COUNT_OF(known); i++)
        for (Span rest = span_of(known[i].names); rest.size;) {
            Span name = span_take_item(&rest);
            if (name.size == word.size && strncasecmp(name.at, word.at, word.size) == 0)
                return known[i].size;
        }
    return 0;
}

static Span take_amount(Span *text)
{
    Span amount = {text->at, 0};
    while (amount.size < text->size &&
           (is_digit(amount.at[amount.size]) ||
            (amount.at[amount.size] && strchr(".eE+", amount.at[amount.size]))))
        amount.size++;
    *text = span_trim(span_after(*text, amount.size));
    return amount;
}

/* Amounts in falling units, as in `1h 30min` and ISO 8601's `P1DT2H`. A clock may follow days, as
 * pandas, Python and PostgreSQL write it. */
static bool parse_amounts(Span text, Wide *total)
{
    bool is_iso = span_take(&text, "P");
    bool may_be_months = is_iso;
    *total = 0;
    for (Time last = TIME_NEVER;;) {
        may_be_months &= !(is_iso && span_take(&text, "T"));
        if (last == DAY && memchr(text.at, ':', text.size))
            return parse_clock(text, false, total);
        Span amount = take_amount(&text);
        Time unit = take_unit(&text);
        Time part = 2 * TIME_LIMIT;
        if (!unit || unit >= last || (may_be_months && unit < DAY) || !number_is_wellformed(amount))
            return false;
        *total += number_parse_scaled(amount, unit, TIME_LIMIT, &part) == NUMBER_OK
                      ? part
                      : 2 * TIME_LIMIT;
        last = unit;
        if (!text.size)
            return true;
        span_take(&text, ",");
        text = span_trim(text);
    }
}

NumberStatus duration_parse(Span text, Time *time)
{
    NumberStatus status = seconds_parse(text, time);
    Wide total = 0;
    if (status != NUMBER_MALFORMED)
        return status;
    if (!parse_clock(text, false, &total) && !parse_days_and_clock(text, &total) &&
        !parse_amounts(text, &total))
        return NUMBER_MALFORMED;
    if (total > TIME_LIMIT)
        return NUMBER_TOO_LARGE;
    *time = (Time)total;
    return NUMBER_OK;
}

bool clock_parse_plain(const char *text, Time *time)
{
    uint8_t pairs[8];
    bool is_plain = read_pairs(text, "00:00:00", pairs);
    *time = (pairs[0] * 3600 + pairs[3] * 60 + pairs[6]) * SECOND;
    return is_plain & (pairs[3] < 60) & (pairs[6] < 60);
}
