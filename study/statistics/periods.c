#include "study/statistics/periods.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

int periods_cut(Periods *periods, const Workload *log, Time length, Error *error)
{
    size_t capacity = 0;
    Time last = -1;
    *periods = (Periods){.length = length};
    for (size_t job = 0; job < log->count; job++) {
        Time period = (log->jobs[job].submit - log->jobs[0].submit) / length;
        if (period == last)
            continue;
        if (!ARRAY_RESERVE(periods->first_jobs, capacity, periods->count + 2))
            return FAIL_MEMORY(error);
        periods->first_jobs[periods->count++] = job;
        periods->first_jobs[periods->count] = log->count;
        last = period;
    }
    return 0;
}

void periods_free(Periods *periods)
{
    free(periods->first_jobs);
    *periods = (Periods){0};
}

Time periods_start(const Periods *periods, const Workload *log, size_t period)
{
    Time submit = log->jobs[periods->first_jobs[period]].submit;
    return submit - (submit - log->jobs[0].submit) % periods->length;
}

/* By the job's place in the log, which stays when --load moves its submission. */
void periods_add(const Periods *periods, const Schedule *schedule, PeriodSums *sums)
{
    size_t period = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        while (request->job >= periods->first_jobs[period + 1])
            period++;
        double wait = (double)(schedule->starts[i] - request->submit);
        double runtime = (double)schedule->runtimes[i];
        sums[period].jobs++;
        sums[period].wait += wait / SECOND;
        sums[period].turnaround += (wait + runtime) / SECOND;
        sums[period].slowdown += fmax(1, (wait + runtime) / fmax(runtime, SLOWDOWN_BOUND));
    }
}

double period_sum(const PeriodSums *sums, Metric metric)
{
    const double by_metric[METRIC_COUNT] = {NAN, sums->turnaround, sums->wait, sums->slowdown};
    return by_metric[metric];
}

/* Each period's part of the mean; the arms may have had more seeds, or rejected more jobs. */
static void share_out(double *parts, const PeriodSums *sums, size_t count, Metric metric)
{
    double jobs = 0;
    for (size_t i = 0; i < count; i++)
        jobs += sums[i].jobs;
    for (size_t i = 0; i < count; i++)
        parts[i] = jobs > 0 ? period_sum(&sums[i], metric) / jobs : NAN;
}

int periods_compare(Comparison *result, const PeriodSums *without, const PeriodSums *with,
                    size_t count, Metric metric, Error *error)
{
    double *parts = calloc(2 * count + 1, sizeof *parts);
    if (!parts)
        return FAIL_MEMORY(error);
    share_out(parts, without, count, metric);
    share_out(parts + count, with, count, metric);
    *result = paired_compare_totals(parts, parts + count, count);
    free(parts);
    return 0;
}
