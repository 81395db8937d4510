#include "study/advice/ruling.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define KEEP_STEP "Ask again when the jobs or the machine change."
#define LONGER_STEP "Supply a longer log: some weeks, with hundreds of jobs."

const char *advice_name(Advice advice)
{
    static const char *const names[] = {"unknown", "keep", "trial", "adopt"};
    return names[advice];
}

/* What follows when a check fails, the gravest first. */
static const struct {
    CheckName check;
    Advice advice;
    const char *clause; /* NULL where the finding itself says it best */
    const char *next_step;
} failures[] = {
    {CHECK_STABLE, ADVICE_UNKNOWN, NULL,
     "Give the machine's real size, with --nodes and --cores-per-node or --cluster, or a longer "
     "log."},
    {CHECK_MODEL, ADVICE_UNKNOWN, NULL,
     "Supply the site's partitions, limits and priorities with --cluster, and a log with users and "
     "eligible times; 'fragsim fit' shows where a model of the log differs."},
    {CHECK_WHOLE_LOG, ADVICE_KEEP, NULL, KEEP_STEP},
    {CHECK_OTHERS, ADVICE_KEEP, NULL,
     "Leave things as they are, unless that delay is acceptable: a higher --tolerance allows it."},
    {CHECK_BROAD, ADVICE_KEEP, NULL,
     "Leave things as they are; the few jobs that gain can ask for more nodes themselves."},
    {CHECK_MEASURED, ADVICE_TRIAL, "the speed-ups were not measured for these programs",
     "Time the site's main programs on real nodes with 'fragsim calibrate', and give --profile and "
     "--app-map."},
    {CHECK_HALF_GAIN, ADVICE_TRIAL, "it loses if programs gain half as much as measured",
     "Try it on one partition or a --share of the jobs, and compare their run times with the "
     "profile."},
    {CHECK_TIMEOUTS, ADVICE_TRIAL, "it loses if jobs that hit their time limit get no faster",
     "Ask the owners of the jobs that time out whether they would end sooner, and try it on the "
     "others first."},
};

static Ruling ruling_of(Advice advice, const char *next_step, const char *format, ...)
    PRINTF_LIKE(3, 4);

static Ruling ruling_of(Advice advice, const char *next_step, const char *format, ...)
{
    Ruling ruling = {.advice = advice, .next_step = next_step};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ruling.reason, sizeof ruling.reason, format, arguments);
    va_end(arguments);
    return ruling;
}

static size_t first_failure(const Evidence *evidence)
{
    size_t at = 0;
    while (at < COUNT_OF(failures) && !evidence_fails(evidence, failures[at].check))
        at++;
    return at;
}

static Ruling rule_without_interval(const Contrast *contrast)
{
    Phrase jobs = jobs_phrase((int64_t)contrast->count);
    if (!contrast->has_periods && contrast->count <= 1)
        return ruling_of(ADVICE_UNKNOWN, LONGER_STEP, "The log is too short to judge: it has %s.",
                         jobs.text);
    if (!contrast->has_periods)
        return ruling_of(ADVICE_UNKNOWN,
                         "Give a log of jobs that arrive over time, or sweep a mix with 'repeats'.",
                         "One batch of jobs cannot show whether a difference would recur.");
    double span =
        contrast->count
            ? (double)(contrast->samples[contrast->sample_count - 1].to - contrast->samples->from) /
                  SECOND
            : 0;
    return ruling_of(ADVICE_UNKNOWN, LONGER_STEP,
                     "The log is too short to judge: %s in %s do not fill %d independent periods.",
                     jobs.text, value_phrase(span, METRIC_WAIT).text, FEWEST_PERIODS);
}

static Ruling rule_without_gain(const Evidence *evidence)
{
    const Comparison *result = evidence_comparison(evidence);
    Metric metric = evidence->metric;
    const double *means = evidence->contrast.measures[metric].means;
    if (result->speedup == 1 && !evidence->contrast.widened &&
        replay_fragments(&evidence->candidate.setting))
        return ruling_of(ADVICE_KEEP,
                         "Check that the profile has the jobs' programs, and that a node has "
                         "more than one core.",
                         "No job is given extra nodes, so nothing changes.");
    if (result->speedup < 1)
        return ruling_of(ADVICE_KEEP, KEEP_STEP,
                         "Even with the best setting tried, the %s rises from %s to %s.",
                         metric_phrase(metric), value_phrase(means[BEFORE], metric).text,
                         value_phrase(means[AFTER], metric).text);
    return ruling_of(ADVICE_KEEP, KEEP_STEP, "With the best setting tried, the %s is %s%s.",
                     metric_phrase(metric), change_phrase(result->speedup).text,
                     result->speedup > 1 ? ", which may be chance" : "");
}

/* No tolerance excuses a job that is killed or shut out. */
static const char *next_step_after(const Evidence *evidence, size_t failure)
{
    if (failures[failure].check != CHECK_OTHERS || !evidence->harm.loses_jobs)
        return failures[failure].next_step;
    return evidence->candidate.setting.limit_rule == LIMIT_SCALED
               ? "Try --limit-rule kept, which leaves a widened job its time limit."
               : KEEP_STEP;
}

static const char *step_unless_it_kills(const Evidence *evidence, const char *step)
{
    return evidence->half_gain_kills ? "Try --limit-rule kept first: if programs gain less than "
                                       "was measured, the shortened time limits kill jobs."
                                     : step;
}

static const char *step_of_adopting(const Evidence *evidence)
{
    const ReplaySettings *setting = &evidence->candidate.setting;
    bool is_fixed_rule = mode_at((size_t)setting->fragment)->options & TAKES_WIDTH;
    return is_fixed_rule && setting->share == 100
               ? "Apply the setting with 'fragsim deploy', and check it with 'fragsim audit' after "
                 "a month."
               : "Apply the setting, and compare the waits with this forecast after a month.";
}

static Ruling rule_on_gain(const Evidence *evidence, size_t failure)
{
    const char *metric = metric_phrase(evidence->metric);
    Phrase change = change_phrase(evidence_comparison(evidence)->speedup);
    if (failure < COUNT_OF(failures) && failures[failure].clause)
        return ruling_of(failures[failure].advice, failures[failure].next_step,
                         "The %s is %s, but %s.", metric, change.text, failures[failure].clause);
    if (failure < COUNT_OF(failures)) {
        const char *detail = evidence->findings[failures[failure].check].detail;
        return ruling_of(failures[failure].advice, next_step_after(evidence, failure),
                         "The gain does not pass the checks: %c%s", tolower((unsigned char)*detail),
                         detail + 1);
    }
    for (CheckName check = 0; check < CHECK_COUNT; check++)
        if (evidence->findings[check].result == CHECK_NOT_MADE)
            return ruling_of(
                ADVICE_TRIAL,
                step_unless_it_kills(
                    evidence, "Try it on a part of the machine, or run 'fragsim advise' on a log "
                              "with recorded start times."),
                "The %s is %s, but %s.", metric, change.text,
                check == CHECK_MODEL ? "the model could not be compared with recorded waits"
                                     : "not every check could be made");
    return ruling_of(ADVICE_ADOPT, step_unless_it_kills(evidence, step_of_adopting(evidence)),
                     "The %s is %s, and every check passes.", metric, change.text);
}

Ruling ruling_on(const Evidence *evidence)
{
    size_t failure = first_failure(evidence);
    bool cannot_tell = failure < COUNT_OF(failures) && failures[failure].advice == ADVICE_UNKNOWN;
    const Comparison *result = evidence_comparison(evidence);
    if (contrast_is_scrap(&evidence->contrast))
        return rule_without_interval(&evidence->contrast);
    if (cannot_tell)
        return ruling_of(ADVICE_UNKNOWN, failures[failure].next_step, "%s",
                         evidence->findings[failures[failure].check].detail);
    if (isnan(result->p_value) && (evidence->contrast.has_periods || !(result->speedup <= 1)))
        return rule_without_interval(&evidence->contrast);
    if (!evidence->gains)
        return rule_without_gain(evidence);
    if (evidence->candidate.objection)
        return ruling_of(ADVICE_KEEP, KEEP_STEP, "%s", evidence->candidate.objection);
    return rule_on_gain(evidence, failure);
}
