#include "study/replay/distributions.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/memory.h"
#include "sim/metrics/metrics.h"

enum { STEPS = 200 };
typedef enum { OF_WAIT, OF_SLOWDOWN, MEASURE_COUNT } Measure;

static Time wait_of(const Schedule *schedule, size_t job)
{
    return schedule->starts[job] - schedule->requests[job].submit;
}

static double value_of(const Schedule *schedule, size_t job, Measure measure)
{
    Time runtime = schedule->runtimes[job];
    if (measure == OF_WAIT)
        return (double)wait_of(schedule, job) / SECOND;
    return fmax((double)(wait_of(schedule, job) + runtime) / (double)MAX(runtime, SLOWDOWN_BOUND),
                1);
}

/* By nearest rank, as the summary's percentiles are. */
static size_t rank_of(size_t count, size_t step)
{
    return MAX((count * step + STEPS - 1) / STEPS, 1) - 1;
}

/* Puts the value of a rank in its place, given that those from `from` to before `end` belong there.
 */
static double select_rank(double *values, size_t from, size_t end, size_t rank)
{
    return rank < from || rank >= end ? values[rank]
                                      : gsl_stats_select(values + from, 1, end - from, rank - from);
}

/* Faster than a sort: each rank is looked for only between two that are in place. */
static void select_steps(double *values, size_t count, double quantiles[STEPS + 1])
{
    enum { FIRST_STRIDE = 128 }; /* the largest power of two under STEPS */
    quantiles[0] = select_rank(values, 0, count, 0);
    quantiles[STEPS] = select_rank(values, 1, count, count - 1);
    for (size_t stride = FIRST_STRIDE; stride; stride /= 2)
        for (size_t step = stride; step < STEPS; step += 2 * stride)
            quantiles[step] =
                select_rank(values, rank_of(count, step - stride) + 1,
                            rank_of(count, MIN(step + stride, STEPS)), rank_of(count, step));
}

static int find_quantiles(const Schedule *schedule, double quantiles[MEASURE_COUNT][STEPS + 1],
                          Error *error)
{
    double *values = BULK_NEW(double, schedule->count);
    if (!values)
        return FAIL_MEMORY(error);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        for (size_t job = 0; job < schedule->count; job++)
            values[job] = value_of(schedule, job, measure);
        select_steps(values, schedule->count, quantiles[measure]);
    }
    bulk_free(values);
    return 0;
}

int distributions_add_csv(Text *out, const Schedule *schedule, const Schedule *off, Error *error)
{
    double own[MEASURE_COUNT][STEPS + 1];
    double before[MEASURE_COUNT][STEPS + 1];
    bool compares = off && off->count;
    text_add(out, "quantile,wait,off_wait,slowdown,off_slowdown\n");
    if (!schedule->count)
        return 0;
    if (find_quantiles(schedule, own, error) < 0 ||
        (compares && find_quantiles(off, before, error) < 0))
        return -1;
    for (size_t step = 0; step <= STEPS; step++) {
        text_add_real(out, (double)step / STEPS);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            text_add_char(out, ',');
            text_add_real(out, own[measure][step]);
            text_add_char(out, ',');
            if (compares)
                text_add_real(out, before[measure][step]);
        }
        text_add_char(out, '\n');
    }
    return 0;
}

void match_add_csv(Text *out, const Schedule *schedule)
{
    Wide recorded = 0;
    Wide simulated = 0;
    size_t jobs = 0;
    for (size_t job = 0; job < schedule->count; job++) {
        Time wait = workload_detail(schedule->workload, schedule->requests[job].job).wait;
        if (wait == TIME_NONE)
            continue;
        recorded += wait;
        simulated += wait_of(schedule, job);
        jobs++;
    }
    text_add(out, "jobs,recorded_mean,simulated_mean\n");
    /* A log whose waits are all 0 has filled the field, and not recorded them. */
    if (!recorded)
        return;
    text_format(out, "%zu,", jobs);
    text_add_time(out, time_mean(recorded, jobs));
    text_add_char(out, ',');
    text_add_time(out, time_mean(simulated, jobs));
    text_add_char(out, '\n');
}
