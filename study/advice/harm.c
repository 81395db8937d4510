#include "study/advice/harm.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

#define MINUTE 60.0
/* A group with this share of the jobs, and so many, is too large for its loss to need a test. */
#define LARGE_SHARE 0.05
enum { LARGE_JOBS = 30, FEWEST_SAMPLES = 3 };
enum { FIRST_WIDTH = 2, FIRST_ACCOUNT = FIRST_WIDTH + GROUP_HUGE + 1 };

/* How a party fares from sample to sample, by its wait and by its turnaround. */
typedef struct {
    PeriodSums open[SIDES]; /* of the sample that is being counted */
    size_t sample;
    double samples, sums[METRIC_COUNT], squares[METRIC_COUNT];
} Course;

typedef struct {
    Harm *harm;
    const Contrast *contrast;
    double tolerance;
    uint32_t *accounts; /* by tag: its party, or 0 */
    Course *courses;    /* beside the parties */
} Survey;

static bool add_party(Harm *harm, PartyKind kind, const char *name)
{
    if (!ARRAY_RESERVE(harm->parties, harm->capacity, harm->count + 1))
        return false;
    harm->parties[harm->count++] = (Party){.kind = kind, .name = name};
    return true;
}

static uint32_t account_tag(const Workload *workload, size_t job)
{
    const JobExtra *extra = workload ? workload_extra(workload, job) : NULL;
    return extra ? extra->tags[TAG_ACCOUNT] : NAME_NONE;
}

#define GROUP_NAME(group, key) [FIRST_WIDTH + (group)] = (key)

/* False when memory ran out. */
static bool list_parties(Survey *survey, const Workload *workload)
{
    static const char *const names[FIRST_ACCOUNT] = {"widened", "others",
                                                     FOR_EACH_WIDTH_GROUP(GROUP_NAME)};
    Harm *harm = survey->harm;
    for (size_t i = 0; i < FIRST_ACCOUNT; i++)
        if (!add_party(harm, i < FIRST_WIDTH ? PARTY_WIDENED : PARTY_WIDTH, names[i]))
            return false;
    if (!(survey->accounts = calloc((workload ? workload->tags.count : 0) + 1, sizeof(uint32_t))))
        return false;
    for (size_t i = 0; workload && i < survey->contrast->count; i++) {
        uint32_t tag = account_tag(workload, survey->contrast->jobs[i].job);
        if (tag == NAME_NONE || survey->accounts[tag])
            continue;
        survey->accounts[tag] = (uint32_t)harm->count;
        if (!add_party(harm, PARTY_ACCOUNT, workload->tags.spellings[tag]))
            return false;
    }
    survey->courses = calloc(harm->count, sizeof(Course));
    return survey->courses;
}

/* A sample counts by its relative change, from -1 to 1, so that no single one decides. */
static void close_sample(Course *course)
{
    if (course->open[BEFORE].jobs == 0)
        return;
    course->samples++;
    for (Metric metric = METRIC_TURNAROUND; metric <= METRIC_WAIT; metric++) {
        double before = period_sum(&course->open[BEFORE], metric);
        double after = period_sum(&course->open[AFTER], metric);
        double change = after == before ? 0 : (after - before) / (after + before);
        course->sums[metric] += change;
        course->squares[metric] += change * change;
    }
    course->open[BEFORE] = course->open[AFTER] = (PeriodSums){0};
}

static void count_job(const Survey *survey, size_t party, const JobChange *job)
{
    Course *course = &survey->courses[party];
    if (course->sample != job->sample)
        close_sample(course);
    course->sample = job->sample;
    for (size_t side = 0; side < SIDES; side++) {
        job_times_add(&course->open[side], job->times[side]);
        job_times_add(&survey->harm->parties[party].sums[side], job->times[side]);
    }
}

static bool is_beyond(double before, double after, double tolerance, double least)
{
    return after > before * (1 + tolerance / 100) && after - before > least;
}

/* Student's test, one-sided, with Bonferroni's correction for the parties of its kind. */
static bool recurs(const Course *course, Metric metric, size_t rivals)
{
    double count = course->samples;
    if (count < FEWEST_SAMPLES)
        return false;
    double mean = course->sums[metric] / count;
    double variance = fmax(0, course->squares[metric] - count * mean * mean) / (count - 1);
    return mean >
           sqrt(variance / count) * gsl_cdf_tdist_Qinv(SIGNIFICANCE / (double)rivals, count - 1);
}

/* A longer wait does not count against jobs that end sooner all the same. */
static void judge_party(const Survey *survey, Party *party, const Course *course)
{
    const PeriodSums *before = &party->sums[BEFORE];
    const PeriodSums *after = &party->sums[AFTER];
    size_t rivals = party->kind == PARTY_ACCOUNT ? survey->harm->count - FIRST_ACCOUNT
                                                 : FIRST_ACCOUNT - FIRST_WIDTH;
    bool is_large = before->jobs >= fmax(LARGE_JOBS, LARGE_SHARE * (double)survey->contrast->count);
    for (Metric metric = METRIC_TURNAROUND; metric <= METRIC_WAIT && !party->is_harmed; metric++) {
        if (after->turnaround <= before->turnaround ||
            !is_beyond(period_sum(before, metric), period_sum(after, metric), survey->tolerance,
                       MINUTE * before->jobs))
            continue;
        party->is_beyond = true;
        party->worst = metric;
        party->is_harmed = is_large || recurs(course, metric, rivals);
    }
}

static void survey_parties(const Survey *survey, const Workload *workload)
{
    for (size_t i = 0; i < survey->contrast->count; i++) {
        const JobChange *job = &survey->contrast->jobs[i];
        uint32_t tag = account_tag(workload, job->job);
        count_job(survey, !job->is_widened, job);
        count_job(survey, FIRST_WIDTH + job->width, job);
        if (tag != NAME_NONE)
            count_job(survey, survey->accounts[tag], job);
    }
    for (size_t i = 0; i < survey->harm->count; i++) {
        close_sample(&survey->courses[i]);
        judge_party(survey, &survey->harm->parties[i], &survey->courses[i]);
    }
}

static Checked find_lost_jobs(const Contrast *contrast)
{
    int64_t killed = 0;
    int64_t rejected = 0;
    for (size_t i = 0; i < contrast->repeats; i++) {
        const Metrics *before = &contrast->runs[BEFORE][i].metrics;
        const Metrics *after = &contrast->runs[AFTER][i].metrics;
        killed += after->killed_by_widening - before->killed_by_widening;
        rejected += after->rejected - before->rejected;
    }
    if (killed > 0)
        return checked_as(CHECK_FAILED,
                          "%s would outrun the time limit on %s nodes, and be killed.",
                          jobs_phrase(killed).text,
                          contrast->runs[AFTER]->metrics.coscheduled ? "half" : "extra");
    return checked_as(passed_if(rejected <= 0), "%s could no longer run at all.",
                      jobs_phrase(rejected).text);
}

/* What a minute's more wait for every job adds to the metric. */
static double minute_of(const Contrast *contrast, Metric metric)
{
    double sum = 0;
    if (metric != METRIC_SLOWDOWN)
        return MINUTE;
    for (size_t i = 0; i < contrast->count; i++)
        sum +=
            MINUTE / fmax(contrast->jobs[i].times[BEFORE].runtime, (double)SLOWDOWN_BOUND / SECOND);
    return sum / (double)contrast->count;
}

static Checked find_worse_metric(const Contrast *contrast, Metric judged, double tolerance)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const double *means = contrast->measures[metric].means;
        if (metric != judged &&
            is_beyond(means[BEFORE], means[AFTER], tolerance, minute_of(contrast, metric)))
            return checked_as(CHECK_FAILED, "The %s rises from %s to %s.", metric_phrase(metric),
                              value_phrase(means[BEFORE], metric).text,
                              value_phrase(means[AFTER], metric).text);
    }
    return (Checked){.result = CHECK_PASSED};
}

static double time_lost(const Party *party)
{
    return party->sums[AFTER].turnaround - party->sums[BEFORE].turnaround;
}

static Checked tell_of(const Party *party, size_t index)
{
    static const char *const widths[] = {"on one node", "on two nodes to a 16th of the machine",
                                         "on a 16th to a quarter of the machine",
                                         "on a quarter to a half of the machine",
                                         "on more than half of the machine"};
    const char *width = party->kind == PARTY_WIDTH ? widths[index - FIRST_WIDTH] : "";
    double jobs = party->sums[BEFORE].jobs;
    Metric metric = party->worst;
    return checked_as(CHECK_FAILED, "For the %s %s%s, the %s rises from %s to %s.",
                      jobs_phrase((int64_t)jobs).text, *width ? width : "of account ",
                      *width ? "" : span_excerpt(span_of(party->name)).text, metric_phrase(metric),
                      value_phrase(period_sum(&party->sums[BEFORE], metric) / jobs, metric).text,
                      value_phrase(period_sum(&party->sums[AFTER], metric) / jobs, metric).text);
}

static Checked find_harmed_party(const Harm *harm, double tolerance)
{
    const Party *worst = NULL;
    int64_t unsure = 0;
    for (const Party *party = harm->parties + FIRST_WIDTH; party < harm->parties + harm->count;
         party++) {
        unsure += party->is_beyond;
        if (party->is_harmed && (!worst || time_lost(party) > time_lost(worst)))
            worst = party;
    }
    if (worst)
        return tell_of(worst, (size_t)(worst - harm->parties));
    const char *parties =
        harm->count > FIRST_ACCOUNT ? ", size of job or account" : " or size of job";
    if (!unsure)
        return checked_as(CHECK_PASSED, "No other measure%s is more than %g%% and a minute worse.",
                          parties, tolerance);
    return checked_as(CHECK_PASSED,
                      "No other measure%s is more than %g%% and a minute worse, but for %lld small "
                      "group%s whose loss may be chance.",
                      parties, tolerance, (long long)unsure, plural(unsure));
}

int harm_find(Harm *harm, const Contrast *contrast, const Workload *workload, Metric metric,
              double tolerance, Error *error)
{
    Survey survey = {harm, contrast, .tolerance = tolerance};
    bool listed = list_parties(&survey, workload);
    if (listed)
        survey_parties(&survey, workload);
    free(survey.accounts);
    free(survey.courses);
    if (!listed)
        return FAIL_MEMORY(error);
    harm->finding = contrast->count ? find_lost_jobs(contrast)
                                    : checked_as(CHECK_NOT_MADE, "There is no job to judge.");
    harm->loses_jobs = harm->finding.result == CHECK_FAILED;
    if (harm->finding.result == CHECK_PASSED)
        harm->finding = find_worse_metric(contrast, metric, tolerance);
    if (harm->finding.result == CHECK_PASSED)
        harm->finding = find_harmed_party(harm, tolerance);
    return 0;
}

void harm_free(Harm *harm)
{
    free(harm->parties);
    *harm = (Harm){0};
}

int harm_between(const Replay *before, const Replay *after, double tolerance, Error *error)
{
    Run runs[SIDES] = {0};
    Contrast contrast = {0};
    Harm harm = {0};
    bool done = run_take(&runs[BEFORE], before, TIME_NONE, true, error) == 0 &&
                run_take(&runs[AFTER], after, TIME_NONE, true, error) == 0 &&
                contrast_make(&contrast, &runs[BEFORE], &runs[AFTER], 1, 0, error) == 0 &&
                harm_find(&harm, &contrast, before->schedule.workload,
                          metric_for(runs[BEFORE].is_batch), tolerance, error) == 0;
    bool is_found = harm.finding.result == CHECK_FAILED;
    harm_free(&harm);
    contrast_free(&contrast);
    run_free(&runs[BEFORE]);
    run_free(&runs[AFTER]);
    return done ? is_found : -1;
}
