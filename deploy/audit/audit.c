#include "deploy/audit/audit.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/time/time_text.h"
#include "deploy/audit/blocks.h"

/* A program that watches the clock stops a little before its limit, whatever its speed. */
#define NEAR_LIMIT 0.95
#define HARM_P_VALUE 0.005
#define DOUBT_P_VALUE 0.05

/* The runs that one row is made from. */
typedef struct {
    const Audit *audit;
    const MarkedRun *runs;
    size_t count;
    int32_t nodes;             /* of the widened runs that count; 0 for all */
    Observation *observations; /* with room for all runs */
} Slice;

typedef enum { ASK_TIMES, ASK_DRAWN_TIMES, ASK_FAILURES, ASK_LIMITS } Question;

static const struct {
    const char *verdict, *reason;
} findings[] = {
    [KEEP_GAINS] = {"keep", "gains"},
    [DROP_NO_GAIN] = {"drop", "no_gain"},
    [DROP_FAILURES] = {"drop", "failures"},
    [DROP_LIMITS] = {"drop", "limits"},
    [WATCH_UNSURE] = {"watch", "unsure"},
    [WATCH_FAILURES] = {"watch", "failures"},
    [WATCH_LIMITS] = {"watch", "limits"},
    [WATCH_TOO_FEW] = {"watch", "too_few"},
    [WATCH_CUT] = {"watch", "cut"},
    [WATCH_LOAD] = {"watch", "load"},
    [WATCH_NOT_WIDENED] = {"watch", "not_widened"},
};

const char *finding_verdict(AuditFinding finding)
{
    return findings[finding].verdict;
}

const char *finding_reason(AuditFinding finding)
{
    return findings[finding].reason;
}

void audit_release(Audit *audit)
{
    free(audit->apps);
    free(audit->widths);
}

static const MarkedSubmission *submission_of(const Slice *slice, const MarkedRun *run)
{
    return &slice->audit->experiment->submissions[run->submission];
}

static bool was_drawn_wide(const MarkedSubmission *submission)
{
    return submission->did < DID_CONTROL;
}

static bool got_extra_nodes(const MarkedSubmission *submission, const MarkedRun *run)
{
    return was_drawn_wide(submission) && run->start != TIME_NONE &&
           run->nodes > submission->likeness.nodes && run->nodes <= submission->likeness.to;
}

static bool is_in_slice(const Slice *slice, const MarkedSubmission *submission,
                        const MarkedRun *run)
{
    if (!slice->nodes)
        return true;
    const Likeness *likeness = &submission->likeness;
    if (submission->did == DID_CONTROL)
        return likeness->is_range ? slice->nodes <= likeness->to : slice->nodes == likeness->to;
    return got_extra_nodes(submission, run) && run->nodes == slice->nodes;
}

/* The limit that the script left it with; 0 if there was none. */
static Time limit_given(const MarkedSubmission *submission)
{
    bool is_scaled = was_drawn_wide(submission) && submission->new_limit;
    return (is_scaled ? submission->new_limit : submission->likeness.limit) * MINUTE;
}

static bool is_changed(const MarkedSubmission *submission, const MarkedRun *run)
{
    if (run->start == TIME_NONE)
        return false;
    const Likeness *likeness = &submission->likeness;
    return run->is_updated || (submission->did == DID_WIDEN && run->nodes != likeness->to) ||
           (submission->did == DID_RANGE && run->nodes > likeness->to) ||
           (run->limit && run->limit < limit_given(submission));
}

/* The curve is NULL unless the profile has one that reaches the run's width. */
static JobCurve curve_of(const Audit *audit, const Likeness *likeness, const MarkedRun *run)
{
    const char *name = audit->experiment->apps.spellings[likeness->app];
    uint32_t app = audit->profile ? names_find(&audit->profile->apps, span_of(name)) : NAME_NONE;
    if (app == NAME_NONE || run->cores < run->nodes)
        return (JobCurve){0};
    JobCurve curve = job_curve(audit->profile, app, (Ranks){likeness->ranks, likeness->threads},
                               run->cores / run->nodes);
    bool fits =
        curve.curve && curve.base_nodes == likeness->nodes && run->nodes <= curve.most_nodes;
    return fits ? curve : (JobCurve){0};
}

static double promised_to(const Audit *audit, const MarkedSubmission *submission,
                          const MarkedRun *run)
{
    if (!got_extra_nodes(submission, run))
        return 1;
    JobCurve curve = curve_of(audit, &submission->likeness, run);
    if (curve.curve)
        return job_curve_speedup(&curve, run->nodes);
    return run->nodes == submission->likeness.to ? submission->promised : NAN;
}

/* Times count as shares of the original limit, which tells something of the input. False for a run
 * that says nothing of the speed. */
static bool observe_time(const Slice *slice, const MarkedRun *run, Observation *observation)
{
    const MarkedSubmission *submission = submission_of(slice, run);
    if (run->ending > ENDED_AT_LIMIT || run->is_repeated || is_changed(submission, run) ||
        !run->elapsed)
        return false;
    Time limit = run->limit ? run->limit : limit_given(submission);
    double time = (double)run->elapsed;
    double cut = limit ? NEAR_LIMIT * (double)limit : INFINITY;
    observation->is_cut = run->ending == ENDED_AT_LIMIT || time >= cut;
    observation->value = log(MIN(time, cut) / MAX(submission->likeness.limit, 1));
    observation->tick = SECOND / time;
    observation->log_cores = log(run->cores);
    observation->log_promised = log(promised_to(slice->audit, submission, run));
    return true;
}

static size_t observe(const Slice *slice, Question question)
{
    size_t count = 0;
    for (const MarkedRun *run = slice->runs; run < slice->runs + slice->count; run++) {
        const MarkedSubmission *submission = submission_of(slice, run);
        Observation *next = &slice->observations[count];
        if (submission->did > DID_CONTROL || !is_in_slice(slice, submission, run))
            continue;
        *next = (Observation){submission->block, run->submission,
                              .is_widened = was_drawn_wide(submission)};
        if (question >= ASK_FAILURES) {
            next->value = run->ending == (question == ASK_LIMITS ? ENDED_AT_LIMIT : ENDED_FAILED);
            count += run->ending <= ENDED_FAILED;
        } else if (question == ASK_DRAWN_TIMES || !next->is_widened ||
                   got_extra_nodes(submission, run))
            count += observe_time(slice, run, next);
    }
    return count;
}

/* A job that ran several times counts once, as interrupted, and is charged for each. */
static void count_run(AuditRow *row, const MarkedSubmission *submission, const MarkedRun *run)
{
    Arm *arm = was_drawn_wide(submission) ? &row->widened : &row->control;
    bool is_first = run->earlier == NAME_NONE;
    if (submission->did > DID_CONTROL) {
        *(submission->did == DID_SHADOW ? &row->shadowed : &row->left_alone) += is_first;
        return;
    }
    arm->core_hours += run->cores * (double)run->elapsed / HOUR;
    if (!is_first)
        return;
    arm->jobs++;
    arm->endings[run->is_repeated ? ENDED_INTERRUPTED : run->ending]++;
    row->changed += is_changed(submission, run);
    row->ranged += submission->did == DID_RANGE;
    row->narrow += submission->did == DID_RANGE && run->start != TIME_NONE &&
                   run->nodes <= submission->likeness.nodes;
}

/* Gives the mean speed-up that was promised to the widened runs, or else to the shadows. */
static double count_runs(const Slice *slice, AuditRow *row)
{
    double logs[2] = {0};
    double counts[2] = {0};
    for (const MarkedRun *run = slice->runs; run < slice->runs + slice->count; run++) {
        const MarkedSubmission *submission = submission_of(slice, run);
        if (!is_in_slice(slice, submission, run))
            continue;
        count_run(row, submission, run);
        bool is_wide = got_extra_nodes(submission, run);
        if (!is_wide && submission->did != DID_SHADOW)
            continue;
        logs[is_wide] +=
            log(is_wide ? promised_to(slice->audit, submission, run) : submission->promised);
        counts[is_wide]++;
    }
    return counts[0] + counts[1] > 0 ? exp(logs[counts[1] > 0] / counts[counts[1] > 0]) : NAN;
}

static AuditFinding judge_gain(const AuditRow *row)
{
    if (row->failure_p < DOUBT_P_VALUE)
        return WATCH_FAILURES;
    if (row->limit_p < DOUBT_P_VALUE)
        return WATCH_LIMITS;
    return row->narrow && !(row->drawn.low > 1) ? WATCH_LOAD : KEEP_GAINS;
}

static AuditFinding judge(const AuditRow *row, double least_speedup)
{
    const Effect *effect = &row->effect;
    if (row->failure_p < HARM_P_VALUE)
        return DROP_FAILURES;
    if (row->limit_p < HARM_P_VALUE)
        return DROP_LIMITS;
    if (row->widened.jobs == row->narrow)
        return WATCH_NOT_WIDENED;
    if (MIN(effect->widened, effect->controls) < FEWEST_IN_ARM)
        return WATCH_TOO_FEW;
    if (effect->high < least_speedup)
        return DROP_NO_GAIN;
    if (effect->low >= least_speedup)
        return judge_gain(row);
    return isnan(effect->low) && isnan(effect->high) && row->is_mostly_cut ? WATCH_CUT
                                                                           : WATCH_UNSURE;
}

static int fill_row(const Slice *slice, AuditRow *row, Error *error)
{
    Observation *room = slice->observations;
    size_t cut = 0;
    row->promised = count_runs(slice, row);
    size_t count = observe(slice, ASK_TIMES);
    for (size_t i = 0; i < count; i++)
        cut += room[i].is_cut;
    row->is_mostly_cut = 2 * cut > count;
    if (effect_estimate(room, count, &row->effect, error) < 0 ||
        effect_estimate(room, row->narrow ? observe(slice, ASK_DRAWN_TIMES) : 0, &row->drawn,
                        error) < 0 ||
        effect_test_excess(room, observe(slice, ASK_FAILURES), &row->failure_p, error) < 0 ||
        effect_test_excess(room, observe(slice, ASK_LIMITS), &row->limit_p, error) < 0)
        return -1;
    row->promised = isnan(row->effect.promised) ? row->promised : row->effect.promised;
    row->finding = judge(row, slice->audit->least_speedup);
    return 0;
}

/* A run on the next width after the slice's; NULL after the widest. */
static const MarkedRun *next_wider(const Slice *slice)
{
    const MarkedRun *next = NULL;
    for (const MarkedRun *run = slice->runs; run < slice->runs + slice->count; run++)
        if (got_extra_nodes(submission_of(slice, run), run) && run->nodes > slice->nodes &&
            (!next || run->nodes < next->nodes))
            next = run;
    return next;
}

static int add_widths(Audit *audit, Slice size, Error *error)
{
    for (const MarkedRun *run; (run = next_wider(&size));) {
        const Likeness *likeness = &submission_of(&size, run)->likeness;
        if (!ARRAY_RESERVE(audit->widths, audit->width_capacity, audit->width_count + 1))
            return FAIL_MEMORY(error);
        AuditRow *row = &audit->widths[audit->width_count++];
        *row =
            (AuditRow){likeness->app,   likeness->ranks, likeness->threads,
                       likeness->nodes, run->nodes,      .curve = curve_of(audit, likeness, run)};
        size.nodes = run->nodes;
        if (fill_row(&size, row, error) < 0)
            return -1;
    }
    return 0;
}

/* Takes the leading runs of one app, or of one of its sizes. */
static Slice take_slice(Slice *rest, bool of_one_size)
{
    Slice slice = *rest;
    const Likeness *first = &submission_of(rest, rest->runs)->likeness;
    for (slice.count = 0; rest->count; rest->runs++, rest->count--, slice.count++) {
        const Likeness *next = &submission_of(rest, rest->runs)->likeness;
        if (of_one_size ? likeness_compare_sizes(first, next) != 0 : first->app != next->app)
            break;
    }
    return slice;
}

static int add_app(Audit *audit, Slice runs, Error *error)
{
    AuditRow *row = &audit->apps[audit->app_count];
    row->app = submission_of(&runs, runs.runs)->likeness.app;
    if (!*audit->experiment->apps.spellings[row->app]) /* exempted before it was matched */
        return 0;
    audit->app_count++;
    int status = fill_row(&runs, row, error);
    while (status == 0 && runs.count)
        status = add_widths(audit, take_slice(&runs, true), error);
    return status;
}

static int by_name(const void *first, const void *second, void *names)
{
    const AuditRow *a = first;
    const AuditRow *b = second;
    if (a->app != b->app)
        return strcasecmp(((char **)names)[a->app], ((char **)names)[b->app]);
    if (a->threads != b->threads)
        return COMPARE(a->threads, b->threads);
    if (a->ranks != b->ranks)
        return COMPARE(a->ranks, b->ranks);
    return a->base_nodes != b->base_nodes ? COMPARE(a->base_nodes, b->base_nodes)
                                          : COMPARE(a->nodes, b->nodes);
}

int audit_perform(Audit *audit, Error *error)
{
    const Experiment *experiment = audit->experiment;
    Observation *room = calloc(experiment->run_count + 1, sizeof *room);
    Slice rest = {audit, experiment->runs, experiment->run_count, 0, room};
    audit->apps = calloc(experiment->apps.count + 1, sizeof *audit->apps);
    int status = room && audit->apps ? 0 : FAIL_MEMORY(error);
    while (status == 0 && rest.count)
        status = add_app(audit, take_slice(&rest, false), error);
    free(room);
    if (status == 0)
        qsort_r(audit->apps, audit->app_count, sizeof(AuditRow), by_name,
                experiment->apps.spellings);
    if (status == 0 && audit->width_count)
        qsort_r(audit->widths, audit->width_count, sizeof(AuditRow), by_name,
                experiment->apps.spellings);
    return status;
}
