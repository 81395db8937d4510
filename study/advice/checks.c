#include "study/advice/checks.h"

#include <math.h>
#include <string.h>

#include "base/io/csv.h"
#include "study/advice/breadth.h"

enum { SEEDS_TRIED = 3 };

const char *check_name(CheckName check)
{
    static const char *const names[CHECK_COUNT] = {
        "model", "stable", "whole_log", "others", "half_gain", "timeouts", "broad", "measured"};
    return names[check];
}

/* What is changed on both sides, to see whether the gain survives it. */
typedef enum {
    AS_GIVEN,
    PLAIN_MODEL,
    HALF_GAIN,
    SAME_TIMEOUTS,
    SECOND_SEED,
    THIRD_SEED,
    VARIATIONS
} Variation;

typedef struct {
    const Arm *sides[SIDES];
} ArmPair;

static ArmSpec varied(const Question *question, ArmSpec spec, Variation variation)
{
    ReplaySettings *settings = &spec.settings;
    spec.keeps_jobs = variation == AS_GIVEN;
    spec.is_plain = variation == PLAIN_MODEL;
    if (variation == HALF_GAIN)
        settings->speedup_scale = fmin(settings->speedup_scale, settings->speedup_scale / 2);
    if (variation == SAME_TIMEOUTS)
        settings->timeouts = TIMEOUTS_SAME;
    if (variation >= SECOND_SEED)
        settings->seed = question_seed(question, settings->seed, 1 + variation - SECOND_SEED);
    return spec;
}

/* False when memory ran out. */
static bool want_pair(ArmPair *pair, Arms *arms, const Candidate *candidate, Variation variation)
{
    ArmSpec after = {.settings = candidate->setting, .machine = candidate->machine};
    ArmSpec before = {.settings = candidate->baseline, .machine = candidate->machine};
    if (before.settings.nodes && before.settings.nodes != after.settings.nodes)
        before.machine.nodes = (int32_t)before.settings.nodes;
    if (before.settings.cores_per_node && after.settings.cores_per_node)
        before.machine.cores_per_node = (int32_t)before.settings.cores_per_node;
    /* The setting first, since it is the slower of the two. */
    return (pair->sides[AFTER] = arms_want(arms, varied(arms->question, after, variation))) &&
           (pair->sides[BEFORE] = arms_want(arms, varied(arms->question, before, variation)));
}

static double pair_speedup(const Evidence *evidence, ArmPair pair, bool whole)
{
    return runs_speedup(pair.sides[BEFORE]->runs, pair.sides[AFTER]->runs,
                        evidence->contrast.repeats, evidence->metric, whole);
}

static Checked check_model(const ModelTrust *model)
{
    if (!model->trust)
        return checked_as(CHECK_NOT_MADE, "The model could not be compared with the site: %s.",
                          model->why_not ? model->why_not : "there are no recorded waits");
    bool is_poor = strcmp(model->trust, "poor") == 0;
    if (model->recorded_wait == TIME_NONE || model->model_wait == TIME_NONE)
        return checked_as(passed_if(!is_poor), "The model's match with the recorded waits is %s.",
                          model->trust);
    double recorded = (double)model->recorded_wait / SECOND;
    double own = (double)model->model_wait / SECOND;
    if (is_poor && fabs(own - recorded) <= recorded / 4)
        return checked_as(CHECK_FAILED,
                          "The model comes near the recorded mean wait of %s, but does not explain "
                          "which jobs waited, or why.",
                          value_phrase(recorded, METRIC_WAIT).text);
    return checked_as(passed_if(!is_poor),
                      "The model's match with the recorded waits is %s: the mean wait is %s in the "
                      "log, and %s in the model.",
                      model->trust, value_phrase(recorded, METRIC_WAIT).text,
                      value_phrase(own, METRIC_WAIT).text);
}

static Checked check_stable(Evidence *evidence)
{
    const Contrast *contrast = &evidence->contrast;
    double loads[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < contrast->repeats; i++)
            loads[side] += contrast->runs[side][i].metrics.offered_load / (double)contrast->repeats;
    double load = evidence->offered_load = fmax(loads[BEFORE], loads[AFTER]);
    if (isnan(load))
        return checked_as(CHECK_PASSED, "No jobs arrive later, so the queue cannot keep growing.");
    return checked_as(passed_if(load < 1), "The jobs ask for %.*f%% of the machine's time%s.",
                      fabs(load - 1) < 0.005, 100 * load,
                      load < 1 ? "" : ", so the queue grows for as long as they arrive");
}

static bool rests_on_profile(const Evidence *evidence)
{
    return replay_fragments(&evidence->candidate.setting) ||
           replay_fragments(&evidence->candidate.baseline);
}

static Checked check_measured_pairs(const Run *run, const PairTable *pairs)
{
    if (run->has_random_curves)
        return checked_as(CHECK_FAILED, "The jobs name no programs, so each was given one of the "
                                        "pair table's at random.");
    if (pairs->emulated)
        return checked_as(CHECK_FAILED, "The pairs were timed on emulated nodes.");
    return checked_as(CHECK_PASSED, "Each pair runs as the table has it for its own programs%s.",
                      run->metrics.curve_jobs[CURVE_TRANSFERRED]
                          ? ", though some were timed at other sizes"
                          : "");
}

static Checked check_measured(const Evidence *evidence, ReplayInputs inputs)
{
    const Run *run = evidence->contrast.runs[AFTER];
    const char *true_name = evidence->candidate.setting.true_profile;
    const Profile *truth = true_name ? site_files_true_profile(inputs.files, true_name) : NULL;
    if (!rests_on_profile(evidence))
        return checked_as(CHECK_PASSED, "The result does not depend on any program's speed-up.");
    if (replay_coschedules(&evidence->candidate.setting))
        return check_measured_pairs(run, inputs.pairs);
    if (run->has_random_curves)
        return checked_as(CHECK_FAILED,
                          "The jobs name no programs, so their speed-ups were assigned at random.");
    if (inputs.profile->emulated || (truth && truth->emulated))
        return checked_as(CHECK_FAILED, "The speed-ups were timed on emulated nodes.");
    return checked_as(CHECK_PASSED,
                      "Each job with extra nodes has the speed-up measured for its own program%s.",
                      run->metrics.curve_jobs[CURVE_TRANSFERRED]
                          ? ", though for some it was measured at another job size"
                          : "");
}

/* Windows that show nothing are contradicted only by a loss beyond the tolerance. */
static bool contradicts(const Comparison *windows, double whole, double tolerance)
{
    const char *verdict = comparison_verdict(windows);
    if (strcmp(verdict, "gain") == 0)
        return whole <= 1;
    return strcmp(verdict, "loss") == 0 ? whole > 1 + tolerance / 100
                                        : whole * (1 + tolerance / 100) < 1;
}

/* `plain` is NAN if that model has not been replayed. */
static Checked check_whole_log(const Evidence *evidence, const Question *question, double plain)
{
    const Contrast *contrast = &evidence->contrast;
    const Comparison *own = evidence_comparison(evidence);
    const Comparison *windows = evidence->candidate.windows ? evidence->candidate.windows : own;
    double whole = runs_speedup(contrast->runs[BEFORE], contrast->runs[AFTER], contrast->repeats,
                                evidence->metric, true);
    if (contrast->has_periods && isnan(windows->p_value))
        return checked_as(CHECK_NOT_MADE, "The log is too short to be cut into periods.");
    if (!contrast->has_periods && isnan(plain))
        return checked_as(CHECK_PASSED, "Each repeat is replayed whole.");
    bool agrees = !contradicts(windows, whole, question->tolerance) &&
                  (isnan(plain) || !contradicts(windows, plain, question->tolerance));
    if (agrees && isnan(plain) && question->has_plain_model)
        return evidence->findings[CHECK_WHOLE_LOG];
    return checked_as(
        passed_if(agrees), "Over the whole log the %s is %s%s%s. In the tested periods it is %s%s.",
        metric_phrase(evidence->metric), change_phrase(whole).text,
        isnan(plain) ? "" : ", and without the holds and downtime inferred from the log it is ",
        isnan(plain) ? "" : change_phrase(plain).text, change_phrase(windows->speedup).text,
        windows->speedup != 1 && strcmp(comparison_verdict(windows), "undecided") == 0
            ? ", which may be chance"
            : "");
}

static void find_first(Evidence *evidence, const Question *question)
{
    Checked *findings = evidence->findings;
    const Comparison *result = evidence_comparison(evidence);
    evidence->gains = result->speedup > 1 && result->p_value < evidence->significance;
    Checked model = check_model(&question->model);
    Checked stable = check_stable(evidence);
    bool can_tell = model.result != CHECK_FAILED && stable.result != CHECK_FAILED;
    evidence->is_complete = !can_tell || !evidence->gains;
    for (CheckName check = 0; check < CHECK_COUNT; check++)
        findings[check] = checked_as(CHECK_NOT_MADE, "%s",
                                     can_tell ? "There is no clear gain to test."
                                              : "The model cannot be relied on for this test.");
    findings[CHECK_MODEL] = model;
    findings[CHECK_STABLE] = stable;
    findings[CHECK_WHOLE_LOG] = check_whole_log(evidence, question, NAN);
    findings[CHECK_OTHERS] = evidence->harm.finding;
    findings[CHECK_MEASURED] = check_measured(evidence, question->inputs);
    /* The periods of a queue that keeps growing are no sample of anything. */
    for (Metric metric = 0; stable.result == CHECK_FAILED && metric < METRIC_COUNT; metric++)
        measure_drop_interval(&evidence->contrast.measures[metric]);
}

/* A gain that a few jobs make is seldom significant, so any gain is asked where it comes from. */
static int find_breadth(Evidence *evidence, Error *error)
{
    Checked finding;
    if (evidence->metric == METRIC_MAKESPAN || !(evidence_comparison(evidence)->speedup > 1))
        return 0;
    if (breadth_find(&finding, &evidence->contrast, evidence->metric, error) < 0)
        return -1;
    if (finding.result == CHECK_FAILED || !evidence->is_complete)
        evidence->findings[CHECK_BROAD] = finding;
    return 0;
}

int evidence_begin(Evidence *evidence, Arms *arms, Error *error)
{
    const Question *question = arms->question;
    ArmPair pair;
    if (!want_pair(&pair, arms, &evidence->candidate, AS_GIVEN))
        return FAIL_MEMORY(error);
    if (arms_make(arms, error) < 0)
        return -1;
    const Run *before = pair.sides[BEFORE]->runs;
    /* Where jobs arrive over time, the arrivals fix the makespan. */
    evidence->metric =
        question->metric == METRIC_MAKESPAN ? metric_for(before->is_batch) : question->metric;
    if (contrast_make(&evidence->contrast, before, pair.sides[AFTER]->runs,
                      question_repeats(question), question->window, error) < 0 ||
        harm_find(&evidence->harm, &evidence->contrast,
                  question->generator ? NULL : question->inputs.workload, evidence->metric,
                  question->tolerance, error) < 0)
        return -1;
    find_first(evidence, question);
    return find_breadth(evidence, error);
}

static bool ignores(const Evidence *evidence, size_t option)
{
    const ReplaySettings *setting = &evidence->candidate.setting;
    return replay_coschedules(setting) && !replay_option_matters(setting, option);
}

static Checked check_half_gain(Evidence *evidence, ArmPair pair)
{
    int64_t killed = 0;
    if (!pair.sides[AFTER])
        return checked_as(CHECK_PASSED, "The result does not depend on any program's speed-up.");
    if (ignores(evidence, REPLAY_OPTION(speedup_scale)))
        return checked_as(CHECK_NOT_MADE, "Co-scheduling cannot be replayed with half the gain.");
    for (size_t i = 0; i < evidence->contrast.repeats; i++)
        killed += pair.sides[AFTER]->runs[i].metrics.killed_by_widening;
    double speedup = pair_speedup(evidence, pair, false);
    evidence->half_gain_kills = killed;
    return checked_as(passed_if(speedup >= 1), "If programs gain half as much, the %s is %s%s%s.",
                      metric_phrase(evidence->metric), change_phrase(speedup).text,
                      killed ? ", and shortened time limits kill " : "",
                      killed ? jobs_phrase(killed).text : "");
}

static Checked check_timeouts(const Evidence *evidence, ArmPair pair)
{
    if (!pair.sides[AFTER])
        return checked_as(CHECK_PASSED, "No job that ran into its time limit is shortened.");
    if (ignores(evidence, REPLAY_OPTION(timeouts)))
        return checked_as(CHECK_NOT_MADE, "Co-scheduling cannot be replayed with --timeouts same.");
    double speedup = pair_speedup(evidence, pair, false);
    return checked_as(passed_if(speedup >= 1),
                      "If jobs that hit their time limit get no faster, the %s is %s.",
                      metric_phrase(evidence->metric), change_phrase(speedup).text);
}

/* Where repeats are the samples, each has a seed already, and they are taken in thirds. */
static double worst_seed(const Evidence *evidence, const ArmPair *pairs)
{
    const Contrast *contrast = &evidence->contrast;
    size_t parts = MIN(contrast->repeats, SEEDS_TRIED);
    double worst = INFINITY;
    for (size_t part = 0; part < parts; part++) {
        size_t first = part * contrast->repeats / parts;
        worst =
            fmin(worst, runs_speedup(contrast->runs[BEFORE] + first, contrast->runs[AFTER] + first,
                                     (part + 1) * contrast->repeats / parts - first,
                                     evidence->metric, false));
    }
    for (Variation seed = SECOND_SEED; seed <= THIRD_SEED && pairs[seed].sides[AFTER]; seed++)
        worst = fmin(worst, pair_speedup(evidence, pairs[seed], false));
    return worst;
}

static Checked check_seeds(const Evidence *evidence, const ArmPair *pairs)
{
    double worst = worst_seed(evidence, pairs);
    const Checked *by_jobs = &evidence->findings[CHECK_BROAD];
    if (worst > 1 && by_jobs->result == CHECK_PASSED)
        return checked_as(CHECK_PASSED, "%.*s, and other random seeds gain too.",
                          (int)strlen(by_jobs->detail) - 1, by_jobs->detail);
    return checked_as(passed_if(worst > 1), "With the worst of the random seeds, the %s is %s.",
                      metric_phrase(evidence->metric), change_phrase(worst).text);
}

static bool is_needed(const Evidence *evidence, const Question *question, Variation variation)
{
    switch (variation) {
    case PLAIN_MODEL:
        return question->has_plain_model && !evidence_fails(evidence, CHECK_WHOLE_LOG);
    case HALF_GAIN:
        return rests_on_profile(evidence);
    case SAME_TIMEOUTS:
        return rests_on_profile(evidence) && evidence->contrast.runs[BEFORE]->has_timeouts;
    default:
        return evidence->contrast.repeats == 1 && !evidence_fails(evidence, CHECK_BROAD);
    }
}

int evidence_complete(Evidence *evidence, Arms *arms, Error *error)
{
    ArmPair pairs[VARIATIONS] = {0};
    Checked *findings = evidence->findings;
    if (evidence->is_complete)
        return 0;
    for (Variation variation = PLAIN_MODEL; variation < VARIATIONS; variation++)
        if (is_needed(evidence, arms->question, variation) &&
            !want_pair(&pairs[variation], arms, &evidence->candidate, variation))
            return FAIL_MEMORY(error);
    if (arms_make(arms, error) < 0)
        return -1;
    if (pairs[PLAIN_MODEL].sides[AFTER])
        findings[CHECK_WHOLE_LOG] = check_whole_log(
            evidence, arms->question, pair_speedup(evidence, pairs[PLAIN_MODEL], true));
    findings[CHECK_HALF_GAIN] = check_half_gain(evidence, pairs[HALF_GAIN]);
    findings[CHECK_TIMEOUTS] = check_timeouts(evidence, pairs[SAME_TIMEOUTS]);
    if (!evidence_fails(evidence, CHECK_BROAD))
        findings[CHECK_BROAD] = check_seeds(evidence, pairs);
    evidence->is_complete = true;
    return 0;
}

void evidence_add_checks(Text *out, const Evidence *evidence)
{
    static const char *const results[] = {
        [CHECK_NOT_MADE] = "", [CHECK_PASSED] = "true", [CHECK_FAILED] = "false"};
    text_add(out, "check,passed,detail\n");
    for (CheckName check = 0; check < CHECK_COUNT; check++) {
        const Checked *finding = &evidence->findings[check];
        text_format(out, "%s,%s,", check_name(check), results[finding->result]);
        csv_add_text(out, finding->detail);
        text_add_char(out, '\n');
    }
}

void evidence_free(Evidence *evidence)
{
    contrast_free(&evidence->contrast);
    harm_free(&evidence->harm);
}
