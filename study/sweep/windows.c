#include "study/sweep/windows.h"

#include <math.h>
#include <stdlib.h>

/* The machine also runs other windows' jobs. Outages and a site's charges are summed over attempts,
 * and not by job. */
static void forget_the_machine(Metrics *window, const Replay *replay)
{
    window->area_bound = TIME_NONE;
    window->offered_load = window->bound_ratio = window->utilization = window->used = NAN;
    window->natural_fragmentation = window->artificial_fragmentation = NAN;
    window->external_fragmentation = window->external_with_queue = NAN;
    window->availability = window->unproductive_loss = window->lost_work = NAN;
    window->checkpoint_time = window->energy_kwh = NAN;
    if (replay->record.attempt_count)
        window->charged_core_hours = NAN;
    window->interrupted = replay->metrics.interrupted ? TIME_NONE : 0;
    window->abandoned = replay->metrics.abandoned ? TIME_NONE : 0;
    window->failures = replay->metrics.failures ? TIME_NONE : 0;
}

int windows_measure(Metrics *windows, const Periods *periods, const Replay *replay, Error *error)
{
    const Schedule *whole = &replay->schedule;
    Workload jobs = *whole->workload;
    jobs.left_out = (LeftOut){0};
    for (size_t i = 0, first = 0, end = 0; i < periods->count; i++, first = end) {
        while (end < whole->count && whole->requests[end].job < periods->first_jobs[i + 1])
            end++;
        Schedule slice = schedule_slice(whole, first, end);
        jobs.count = periods->first_jobs[i + 1] - periods->first_jobs[i];
        slice.workload = &jobs;
        if (metrics_compute(&windows[i], &slice, (ReplaySite){0}, NULL, error) < 0)
            return -1;
        forget_the_machine(&windows[i], replay);
    }
    return 0;
}

static void add_window(PeriodSums *sums, const Metrics *window)
{
    double jobs = (double)window->jobs;
    if (!window->jobs)
        return;
    sums->jobs += jobs;
    sums->wait += jobs * (double)window->mean_wait / SECOND;
    sums->turnaround += jobs * (double)window->mean_turnaround / SECOND;
    sums->slowdown += jobs * window->mean_bounded_slowdown;
}

int windows_compare(Comparison *result, const Outcome *rows, size_t windows, size_t seeds,
                    Metric metric, Error *error)
{
    PeriodSums *without = calloc(2 * windows, sizeof *without);
    if (!without)
        return FAIL_MEMORY(error);
    PeriodSums *with = without + windows;
    for (size_t i = 0; i < windows * seeds; i++) {
        add_window(&without[i % windows], &rows[i].off);
        add_window(&with[i % windows], &rows[i].run);
    }
    int status = periods_compare(result, without, with, windows, metric, error);
    free(without);
    return status;
}
