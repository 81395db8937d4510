#include "analysis/fit/match.h"

#include <math.h>

#include "base/time/time_text.h"

enum { LEAST_PERIODS = 8 };

void wait_totals_add(WaitTotals *totals, const Schedule *schedule, size_t request)
{
    Time recorded = workload_detail(schedule->workload, schedule->requests[request].job).wait;
    if (recorded == TIME_NONE)
        return;
    totals->jobs++;
    totals->recorded += (double)MAX(recorded, 0) / SECOND;
    totals->simulated +=
        (double)(schedule->starts[request] - schedule_job(schedule, request)->submit) / SECOND;
}

/* A week, unless the log is short, or longer than any machine has lived. */
static Time period_for(Time span)
{
    Time period = MIN(7 * DAY, span / LEAST_PERIODS + 1);
    return MAX(period, span / MOST_PERIODS + 1);
}

void match_measure(Match *match, const Schedule *schedule)
{
    const Workload *workload = schedule->workload;
    Time span = workload->jobs[workload->count - 1].submit - workload->jobs->submit;
    *match = (Match){.first = workload->jobs->submit, .period = period_for(span)};
    match->period_count = (size_t)(span / match->period) + 1;
    for (size_t i = 0; i < schedule->count; i++) {
        WaitTotals own = {0};
        wait_totals_add(&own, schedule, i);
        wait_totals_add(&match->all, schedule, i);
        wait_totals_add(
            &match->periods[(schedule_job(schedule, i)->submit - match->first) / match->period],
            schedule, i);
        match->job_error += fabs(own.simulated - own.recorded);
    }
    for (size_t i = 0; i < match->period_count; i++)
        match->period_error += fabs(match->periods[i].simulated - match->periods[i].recorded);
    double total = match->all.recorded > 0 ? match->all.recorded : NAN;
    match->wait_ratio = match->all.simulated / total;
    match->period_error /= total;
    match->job_error /= total;
}
