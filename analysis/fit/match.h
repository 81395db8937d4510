/* How near a replay comes to the waits that a log recorded. */
#ifndef FRAGSIM_ANALYSIS_FIT_MATCH_H
#define FRAGSIM_ANALYSIS_FIT_MATCH_H

#include "sim/schedule.h"

typedef struct {
    int64_t jobs;
    double recorded, simulated; /* total waits, in seconds */
} WaitTotals;

enum { MOST_PERIODS = 2048 };

/* Over the jobs that have a recorded start and were simulated. The ratio and the errors are NAN if
 * none of them waited. */
typedef struct {
    WaitTotals all;
    double wait_ratio, period_error;
    double job_error;   /* the sum of the differences in single waits, over the recorded total */
    Time first, period; /* a job counts in the period in which it was submitted */
    size_t period_count;
    WaitTotals periods[MOST_PERIODS];
} Match;

void match_measure(Match *match, const Schedule *schedule);
/* Counts a request, if it has a recorded wait. */
void wait_totals_add(WaitTotals *totals, const Schedule *schedule, size_t request);

#endif
