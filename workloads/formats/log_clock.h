/* Dates on a log's own clock, which may count from the log's start. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_LOG_CLOCK_H
#define FRAGSIM_WORKLOADS_FORMATS_LOG_CLOCK_H

#include "base/time/zone.h"
#include "workloads/workload.h"

typedef struct {
    const Zone *zone; /* of dates with no offset; NULL for UTC */
    Time epoch;       /* as in Workload */
} LogClock;

/* A date, or a time on the clock in seconds or with a unit. The error names the field, and leaves
 * file and line to the caller. `earliest` is as in zone_instant. */
int log_clock_parse(LogClock clock, Span text, const char *name, Time earliest, Time *time,
                    Error *error);

/* False if the clock seems not to count from a known date. */
bool log_clock_tells_dates(LogClock clock, Time time);

typedef struct {
    char text[40];
} TimeText;

/* For people: a date in UTC, or else seconds. */
TimeText log_clock_text(LogClock clock, Time time);

/* Months are counted from January 1970, in the clock's zone. */
int64_t log_clock_month(LogClock clock, Time time);
Time log_clock_month_start(LogClock clock, int64_t month);

#endif
