#include "study/advice/contrast.h"

#include <math.h>

#include "base/memory.h"

/* A shorter period mostly shows the queue that the one before left to it. */
enum { TURNAROUNDS_IN_A_PERIOD = 2, JOBS_IN_A_PERIOD = 5 };

double job_times_value(JobTimes times, Metric metric)
{
    PeriodSums sums = {0};
    job_times_add(&sums, times);
    return period_sum(&sums, metric == METRIC_MAKESPAN ? METRIC_TURNAROUND : metric);
}

double speedup_between(double before, double after)
{
    if (before == after)
        return 1;
    return after == 0 && before > 0 ? INFINITY : before / after;
}

static double mean_of(const Run *run, Metric metric, bool whole)
{
    const PeriodSums *sums = whole ? &run->whole : &run->judged;
    if (sums->jobs == 0)
        return NAN;
    return metric == METRIC_MAKESPAN ? (double)run->metrics.makespan / SECOND
                                     : period_sum(sums, metric) / sums->jobs;
}

double runs_speedup(const Run *before, const Run *after, size_t count, Metric metric, bool whole)
{
    double sums[SIDES] = {0};
    for (size_t i = 0; i < count; i++) {
        sums[BEFORE] += mean_of(&before[i], metric, whole);
        sums[AFTER] += mean_of(&after[i], metric, whole);
    }
    return speedup_between(sums[BEFORE], sums[AFTER]);
}

/* Equal stretches of time. */
typedef struct {
    Time from, length;
    size_t count;
} Cut;

static Cut cut_evenly(const JobResult *jobs, size_t count, size_t parts)
{
    if (!count)
        return (Cut){0, 1, 1};
    return (Cut){jobs->submit, (jobs[count - 1].submit - jobs->submit) / (Time)parts + 1, parts};
}

static Cut cut_judged(const Run *run, size_t first, Time window, bool *is_too_short)
{
    const JobResult *jobs = run->jobs + first;
    size_t count = run->count - first;
    Cut cut = cut_evenly(jobs, count, MOST_JUDGED_PERIODS);
    if (window && count) {
        cut.length = ((cut.length - 1) / window + 1) * window;
        return cut;
    }
    double span = (double)cut.length * MOST_JUDGED_PERIODS / SECOND;
    double most = fmin(span / (TURNAROUNDS_IN_A_PERIOD * mean_of(run, METRIC_TURNAROUND, false)),
                       (double)count / JOBS_IN_A_PERIOD);
    *is_too_short = most < FEWEST_PERIODS;
    return cut_evenly(jobs, count, (size_t)fmax(1, fmin(most, MOST_JUDGED_PERIODS)));
}

/* Jobs come in the order of time, so a job's period is the last one or a new one. */
static Sample *period_at(Sample *periods, size_t *count, Cut cut, Time submit)
{
    Time from = submit - (submit - cut.from) % cut.length;
    if (!*count || (from > periods[*count - 1].from && *count < cut.count))
        periods[(*count)++] = (Sample){.from = from, .to = from + cut.length};
    return &periods[*count - 1];
}

static void add_pair(Contrast *contrast, Sample *sample, const JobResult *before,
                     const JobResult *after)
{
    job_times_add(&sample->sums[BEFORE], before->times);
    job_times_add(&sample->sums[AFTER], after->times);
    if (!before->is_judged)
        return;
    contrast->widened += after->is_widened;
    contrast->jobs[contrast->count++] = (JobChange){{before->times, after->times},
                                                    before->job,
                                                    (uint8_t)(sample - contrast->samples),
                                                    before->width,
                                                    after->is_widened};
}

/* The job's result in the other run, if it ran there; `at` only moves on. */
static const JobResult *find_job(const Run *run, size_t *at, uint32_t job)
{
    while (*at < run->count && run->jobs[*at].job < job)
        ++*at;
    return *at < run->count && run->jobs[*at].job == job ? &run->jobs[*at] : NULL;
}

static void pair_periods(Contrast *contrast, Time window)
{
    const Run *run = contrast->runs[BEFORE];
    size_t first = run->count - (size_t)run->judged.jobs;
    Cut judged = cut_judged(run, first, window, &contrast->is_too_short);
    Cut searched = cut_evenly(run->jobs, first, MOST_JUDGED_PERIODS);
    searched.length = MAX(searched.length, judged.length);
    for (size_t i = 0, at = 0; i < run->count; i++) {
        const JobResult *job = &run->jobs[i];
        const JobResult *after = find_job(contrast->runs[AFTER], &at, job->job);
        if (!after)
            continue;
        add_pair(
            contrast,
            job->is_judged
                ? period_at(contrast->samples, &contrast->sample_count, judged, job->submit)
                : period_at(contrast->searched, &contrast->searched_count, searched, job->submit),
            job, after);
    }
    if (contrast->searched_count) {
        Sample *last = &contrast->searched[contrast->searched_count - 1];
        last->to = first < run->count ? MIN(last->to, judged.from) : last->to;
    }
    contrast->is_too_short |= contrast->sample_count < FEWEST_PERIODS;
}

static void pair_repeats(Contrast *contrast)
{
    for (size_t repeat = 0; repeat < contrast->repeats; repeat++) {
        const Run *run = &contrast->runs[BEFORE][repeat];
        Sample *sample = &contrast->samples[contrast->sample_count];
        for (size_t i = 0, at = 0; i < run->count; i++) {
            const JobResult *after =
                find_job(&contrast->runs[AFTER][repeat], &at, run->jobs[i].job);
            if (after && after->is_judged)
                add_pair(contrast, sample, &run->jobs[i], after);
        }
        contrast->sample_count += sample->sums[BEFORE].jobs > 0;
    }
}

void measure_drop_interval(Measure *measure)
{
    Comparison *result = &measure->comparison;
    result->speedup_low = result->speedup_high = result->p_value = NAN;
}

static Measure measure_periods(const Contrast *contrast, Metric metric)
{
    double totals[SIDES][MOST_JUDGED_PERIODS] = {{0}};
    Measure measure = {.means = {0}};
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < contrast->sample_count; i++)
            measure.means[side] += totals[side][i] =
                period_sum(&contrast->samples[i].sums[side], metric);
        measure.means[side] /= contrast->count ? (double)contrast->count : NAN;
    }
    measure.comparison =
        paired_compare_totals(totals[BEFORE], totals[AFTER], contrast->sample_count);
    if (contrast->is_too_short)
        measure_drop_interval(&measure);
    return measure;
}

static Measure measure_repeats(const Contrast *contrast, Metric metric)
{
    double means[SIDES][MOST_REPEATS] = {{0}};
    double scratch[MOST_REPEATS];
    Measure measure = {.means = {0}};
    bool applies = metric != METRIC_MAKESPAN || contrast->runs[BEFORE]->is_batch;
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < contrast->repeats; i++) {
            means[side][i] = applies ? mean_of(&contrast->runs[side][i], metric, false) : NAN;
            measure.means[side] += means[side][i] / (double)contrast->repeats;
        }
    Comparison *result = &measure.comparison;
    *result = paired_compare(means[BEFORE], means[AFTER], contrast->repeats, scratch);
    if (isnan(result->p_value) || contrast->repeats == 1)
        measure_drop_interval(&measure);
    return measure;
}

int contrast_make(Contrast *contrast, const Run *before, const Run *after, size_t repeats,
                  Time window, Error *error)
{
    size_t most = 1;
    *contrast =
        (Contrast){{before, after}, repeats, .has_periods = repeats == 1 && !before->is_batch};
    for (size_t i = 0; i < repeats; i++)
        most += before[i].count;
    if (!(contrast->jobs = BULK_NEW(JobChange, most)))
        return FAIL_MEMORY(error);
    if (contrast->has_periods)
        pair_periods(contrast, window);
    else
        pair_repeats(contrast);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        contrast->measures[metric] = contrast->has_periods ? measure_periods(contrast, metric)
                                                           : measure_repeats(contrast, metric);
    return 0;
}

bool contrast_is_scrap(const Contrast *contrast)
{
    bool has_no_samples = contrast->has_periods ? contrast->is_too_short : contrast->repeats == 1;
    return has_no_samples && contrast->count < (size_t)FEWEST_PERIODS * JOBS_IN_A_PERIOD;
}

void contrast_free(Contrast *contrast)
{
    bulk_free(contrast->jobs);
    contrast->jobs = NULL;
}
