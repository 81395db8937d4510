#include "workloads/formats/log_clock.h"

#include <stdio.h>
#include <time.h>

#include "base/time/duration.h"

#define FIRST_DATE (INT64_C(631152000) * SECOND) /* 1990: a clock beyond it counts from 1970 */

int log_clock_parse(LogClock clock, Span text, const char *name, Time earliest, Time *time,
                    Error *error)
{
    bool is_wall = false;
    bool is_date = duration_parse(text, time) != NUMBER_OK;
    if (instant_parse_wall(text, time, &is_wall) != NUMBER_OK)
        return fail_instant(text, name,
                            "a date such as 2024-03-01 or 2024-03-01T09:30, or a time on the log's "
                            "clock such as 30d",
                            error);
    if (is_wall)
        *time = zone_instant(clock.zone, *time,
                             earliest == TIME_NONE ? earliest : earliest + clock.epoch);
    *time -= is_date ? clock.epoch : 0;
    return 0;
}

bool log_clock_tells_dates(LogClock clock, Time time)
{
    return clock.epoch || time >= FIRST_DATE;
}

static struct tm parts_of(LogClock clock, Time time)
{
    struct tm parts = {0};
    gmtime_r(&(time_t){(time + clock.epoch) / SECOND}, &parts);
    return parts;
}

TimeText log_clock_text(LogClock clock, Time time)
{
    TimeText words;
    struct tm parts = parts_of(clock, time);
    if (!log_clock_tells_dates(clock, time) ||
        !strftime(words.text, sizeof words.text, "%Y-%m-%d %H:%M:%S UTC", &parts))
        snprintf(words.text, sizeof words.text, "%.15g s", (double)time / SECOND);
    return words;
}

Time log_clock_month_start(LogClock clock, int64_t month)
{
    struct tm first = {.tm_year = 70, .tm_mon = (int)month, .tm_mday = 1};
    return zone_instant(clock.zone, timegm(&first) * SECOND, TIME_NONE) - clock.epoch;
}

int64_t log_clock_month(LogClock clock, Time time)
{
    struct tm parts = parts_of(clock, time);
    int64_t month = (int64_t)(parts.tm_year - 70) * 12 + parts.tm_mon;
    return month + (time >= log_clock_month_start(clock, month + 1)) -
           (time < log_clock_month_start(clock, month));
}
