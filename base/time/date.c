/* Dates and times of day, in each spelling that can mean only one instant. */
#include <time.h>

#include "base/time/duration.h"
#include "base/time/time_text.h"

static bool midnight_of(int year, int month, int day, Time *midnight)
{
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight = timegm(&date) * SECOND;
    return day <= 31 && date.tm_mon == month - 1; /* timegm moves 30 February into March */
}

static bool take_mark(Span *text, char mark)
{
    return span_take(text, (const char[]){mark, '\0'});
}

/* Three numbers with one kind of mark between them; `sizes` gets their digits. */
static bool take_numbers(Span *text, int numbers[3], size_t sizes[3])
{
    char mark = '-';
    for (size_t i = 0; i < 3; i++) {
        const char *start = text->at;
        if (!take_digits(text, 1, 4, &numbers[i]))
            return false;
        sizes[i] = (size_t)(text->at - start);
        if (!i && text->size && (*text->at == '/' || *text->at == '.'))
            mark = *text->at;
        if (i < 2 && !take_mark(text, mark))
            return false;
    }
    return true;
}

/* With the year last, the day must show which of the others it is. */
static bool take_numeric_date(Span *text, Time *midnight)
{
    int parts[3];
    size_t sizes[3];
    if (!take_numbers(text, parts, sizes) || sizes[1] > 2)
        return false;
    if (sizes[0] == 4)
        return sizes[2] <= 2 && midnight_of(parts[0], parts[1], parts[2], midnight);
    int day = MAX(parts[0], parts[1]);
    int month = MIN(parts[0], parts[1]);
    return sizes[2] == 4 && (day > 12 || day == month) &&
           midnight_of(parts[2], month, day, midnight);
}

/* ISO 8601's `20240301T093000`. */
static bool parse_compact(Span *text, Time *time)
{
    int parts[6];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if ((i == 3 && !span_take(text, "T")) ||
            !take_digits(text, i ? 2 : 4, i ? 2 : 4, &parts[i]))
            return false;
    if (!midnight_of(parts[0], parts[1], parts[2], time))
        return false;
    *time += parts[3] * HOUR + parts[4] * MINUTE + parts[5] * SECOND;
    return parts[3] < 24 && parts[4] < 60 && parts[5] < 60;
}

static bool take_as(Span *text, const char *format, struct tm *parts)
{
    Excerpt copy = span_excerpt(*text);
    const char *end = strptime(copy.text, format, parts);
    if (end)
        *text = span_after(*text, (size_t)(end - copy.text));
    return end;
}

/* With the month's English name. date(1) and ctime put the year after the time of day. */
static bool take_named_date(Span *text, Time *midnight)
{
    static const char *const formats[] = {"%d %b %Y",  "%d-%b-%Y", "%d/%b/%Y", "%d. %b %Y",
                                          "%b %d, %Y", "%b %d %Y", "%Y-%b-%d", "%Y %b %d"};
    struct tm parts = {0};
    if (!take_as(text, "%a, ", &parts))
        take_as(text, "%a ", &parts);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Span rest = *text;
        if (take_as(&rest, formats[i], &parts) && parts.tm_year >= 0) {
            *text = rest;
            return midnight_of(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, midnight);
        }
    }
    int year;
    if (!take_as(text, "%b %d", &parts) || text->size < strlen(" 9:30 2024"))
        return false;
    text->size -= strlen(" 2024");
    Span end = {text->at + text->size, strlen(" 2024")};
    return span_take(&end, " ") && take_digits(&end, 4, 4, &year) &&
           midnight_of(year, parts.tm_mon + 1, parts.tm_mday, midnight);
}

static bool take_date(Span *text, Time *midnight)
{
    Span rest = *text;
    if (!take_numeric_date(&rest, midnight))
        return take_named_date(text, midnight);
    *text = rest;
    return true;
}

static bool take_time_of_day(Span *text, Time *time)
{
    int hours;
    int minutes;
    Time seconds = 0;
    if (!take_hours_and_minutes(text, &hours, &minutes) || hours > 23 ||
        (span_take(text, ":") && !take_seconds(text, &seconds)))
        return false;
    span_take(text, "\xE2\x80\xAF"); /* the narrow space that newer locales put before AM */
    *text = span_trim(*text);
    bool is_afternoon = span_take(text, "PM");
    if (is_afternoon || span_take(text, "AM")) {
        if (hours < 1 || hours > 12)
            return false;
        hours = hours % 12 + 12 * is_afternoon;
    }
    *time = hours * HOUR + minutes * MINUTE + seconds;
    return true;
}

/* Leaves the offset, if there is one. */
static bool take_date_and_time(Span *text, Time *time)
{
    Span rest = *text;
    Time of_day = 0;
    if (parse_compact(&rest, time)) {
        *text = rest;
        return true;
    }
    if (!take_date(text, time))
        return false;
    if (!text->size)
        return true;
    if (!span_take(text, "T") && !span_take(text, ",") && !span_take(text, "_") &&
        !span_take(text, " "))
        return false;
    *text = span_trim(*text);
    bool is_sound = take_time_of_day(text, &of_day);
    *time += of_day;
    return is_sound;
}

bool offset_parse(Span text, Time *offset)
{
    int hours;
    int minutes = 0;
    text = span_trim(text);
    if (!span_take(&text, "UTC"))
        span_take(&text, "GMT");
    if (!text.size || span_is(text, "Z"))
        return true;
    bool west = span_take(&text, "-");
    if ((!west && !span_take(&text, "+")) || !take_digits(&text, 2, 2, &hours))
        return false;
    if ((span_take(&text, ":") || text.size) && !take_digits(&text, 2, 2, &minutes))
        return false;
    *offset = (hours * HOUR + minutes * MINUTE) * (west ? -1 : 1);
    span_take(&text, " UTC");
    return !text.size && hours < 24 && minutes < 60;
}

NumberStatus instant_parse(Span text, Time *time)
{
    bool is_wall;
    return instant_parse_wall(text, time, &is_wall);
}

bool date_parse_plain(Span text, Time *time)
{
    static const int16_t before[] = {0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    uint8_t date[8];
    if (text.size != 19 || text.at[0] != '2' || text.at[1] != '0' ||
        (text.at[10] != 'T' && text.at[10] != ' ') || !read_pairs(text.at + 2, "00-00-00", date) ||
        !clock_parse_plain(text.at + 11, time))
        return false;
    int year = date[0];
    int month = date[3];
    if (month < 1 || month > 12 || date[6] < 1 || date[6] > before[month + 1] - before[month] ||
        *time >= DAY)
        return false;
    *time +=
        (10957 + 365 * year + (year + 3 + (month > 2)) / 4 + before[month] + date[6] - 1) * DAY;
    return true;
}

NumberStatus instant_parse_wall(Span text, Time *time, bool *is_wall)
{
    if ((*is_wall = date_parse_plain(text, time)))
        return NUMBER_OK;
    /* `2024-03` is a month, though as a duration it would be days and hours. */
    bool is_cut_date = text.size > 4 && text.at[4] == '-' && !memchr(text.at, ':', text.size);
    NumberStatus status = is_cut_date ? seconds_parse(text, time) : duration_parse(text, time);
    if (status != NUMBER_MALFORMED)
        return status;
    Time offset = 0;
    if (!take_date_and_time(&text, time) || !offset_parse(text, &offset))
        return NUMBER_MALFORMED;
    *is_wall = !span_trim(text).size;
    *time -= offset;
    return *time > TIME_LIMIT ? NUMBER_TOO_LARGE : NUMBER_OK;
}

int fail_instant(Span text, const char *name, const char *expected, Error *error)
{
    int parts[3];
    size_t sizes[3];
    Span rest = text;
    error_write(error, "%s is '%s'", name, span_excerpt(text).text);
    if (take_numbers(&rest, parts, sizes) && sizes[0] <= 2 &&
        (sizes[2] == 2 || MAX(parts[0], parts[1]) <= 12))
        error_append(error,
                     ", and the order of day%s differs between countries; write it as "
                     "YYYY-MM-DD HH:MM:SS",
                     sizes[2] == 2 ? ", month and year" : " and month");
    else
        error_append(error, "; expected %s", expected);
    return -1;
}
