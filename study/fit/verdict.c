#include "study/fit/verdict.h"

#include <math.h>

#include "base/io/csv.h"

#define OWN(member, kind) FIELD(Verdict, member, kind, NULL)
#define CAUSE(key, cause) \
    { \
        key, NULL, FIELD_SHARE, offsetof(Verdict, causes[cause]) \
    }

static const Field fields[] = {
    OWN(trust, FIELD_TEXT),
    OWN(wait_ratio, FIELD_REAL),
    OWN(period_error, FIELD_REAL),
    OWN(held_share, FIELD_SHARE),
    OWN(job_error, FIELD_REAL),
    OWN(uninferred_ratio, FIELD_REAL),
    OWN(jobs, FIELD_COUNT),
    OWN(rejected, FIELD_COUNT),
    OWN(recorded_wait, FIELD_TIME),
    OWN(simulated_wait, FIELD_TIME),
    OWN(period, FIELD_TIME),
    OWN(nodes, FIELD_COUNT),
    OWN(cores, FIELD_COUNT),
    OWN(nodes_source, FIELD_TEXT),
    OWN(partitions, FIELD_COUNT),
    OWN(sharing, FIELD_TEXT),
    OWN(policy, FIELD_TEXT),
    OWN(order, FIELD_TEXT),
    OWN(caps, FIELD_TEXT),
    OWN(chained_jobs, FIELD_COUNT),
    OWN(held_jobs, FIELD_COUNT),
    OWN(downtimes, FIELD_COUNT),
    OWN(downtime, FIELD_TIME),
    CAUSE("chained_share", CAUSE_CHAIN),
    CAUSE("downtime_share", CAUSE_DOWNTIME),
    CAUSE("capped_share", CAUSE_CAP),
    CAUSE("queued_share", CAUSE_QUEUE),
    OWN(replayed_jobs, FIELD_COUNT),
    OWN(fitted_wait, FIELD_TIME),
    OWN(plain_wait, FIELD_TIME),
    {0},
};

void verdict_free(Verdict *verdict)
{
    text_free(&verdict->reasons);
    text_free(&verdict->caps_text);
}

/* Inferred downtimes are in order, and do not overlap. */
static Time downtime_within(const Events *events, Time from, Time to)
{
    Time sum = 0;
    size_t at = 0;
    for (size_t left = events->count; left > 1; left -= left / 2)
        at += events->items[at + left / 2].start <= from ? left / 2 : 0;
    for (; at < events->count && events->items[at].start < to; at++)
        sum += MAX(MIN(events->items[at].end, to) - MAX(events->items[at].start, from), 0);
    return sum;
}

/* Each instant of a wait goes to the first cause that covers it. */
static void split_wait(Verdict *verdict, const Fit *fit, size_t job)
{
    const RecordedJob *stay = &fit->recording.stays[job];
    const Events *events = trial_has_findings(&fit->best) ? &fit->events : &(Events){0};
    InferredHold hold = fit_inferred(fit, &fit->best)[job];
    bool is_chained = hold.follows != NO_JOB;
    HeldTime held = fit_holds_of(fit, job, &fit->best);
    Time released = fit->workload.jobs[job].submit + held.fixed + held.chained;
    Time uncapped = trial_has_findings(&fit->best) ? user_caps_released(&fit->caps, job) : released;
    uncapped = MAX(uncapped, released);
    Time parts[WAIT_CAUSES] = {
        [CAUSE_HOLD] = held.fixed,
        [CAUSE_CHAIN] = held.chained,
        [CAUSE_DOWNTIME] = downtime_within(events, released, stay->start),
        [CAUSE_CAP] = uncapped - released - downtime_within(events, released, uncapped),
        [CAUSE_QUEUE] = stay->start - uncapped - downtime_within(events, uncapped, stay->start)};
    for (size_t cause = 0; cause < WAIT_CAUSES; cause++)
        verdict->causes[cause] += (double)parts[cause] / SECOND;
    *(is_chained ? &verdict->chained_jobs : &verdict->held_jobs) +=
        hold_is_used(hold, trial_holds(&fit->best));
}

static void split_waits(Verdict *verdict, const Fit *fit)
{
    const Schedule *schedule = &fit->replay.schedule;
    for (size_t i = 0; i < schedule->count; i++)
        if (fit->recording.stays[schedule->requests[i].job].start != TIME_NONE)
            split_wait(verdict, fit, schedule->requests[i].job);
    for (size_t cause = 0; cause < WAIT_CAUSES; cause++)
        verdict->causes[cause] /= fit->match.all.recorded > 0 ? fit->match.all.recorded : NAN;
    for (size_t i = 0; trial_has_findings(&fit->best) && i < fit->events.count; i++) {
        verdict->downtimes++;
        verdict->downtime += fit->events.items[i].end - fit->events.items[i].start;
    }
}

typedef enum { GOOD, FAIR, POOR } Trust;

static Trust grade(double value, double good, double fair)
{
    return value <= good ? GOOD : value <= fair ? FAIR : POOR;
}

/* The worst of its measures decides, and those that fall short are the reasons. */
static Trust weigh(Verdict *verdict)
{
    enum { FEW_JOBS = 100, TOLD_IF_GOOD = 2 };
    double rejected =
        (double)verdict->rejected / (double)(verdict->rejected + verdict->replayed_jobs);
    double unqueued = verdict->held_share + verdict->causes[CAUSE_CHAIN];
    const struct {
        Trust trust;
        double percent;
        const char *before, *after;
    } measures[] = {{grade(fabs(verdict->wait_ratio - 1), 0.1, 0.25), verdict->wait_ratio,
                     "the simulated mean wait is", "of the recorded one"},
                    {grade(verdict->period_error, 0.25, 0.5), verdict->period_error,
                     "the total wait in a period is off by", "on average"},
                    {grade(verdict->job_error, 0.5, 1), verdict->job_error,
                     "the average error in a job's wait is", "of the mean wait"},
                    {grade(verdict->held_share, 0.25, 0.9), verdict->held_share,
                     "unexplained delays (fixed holds) are", "of the wait"},
                    {grade(unqueued, 0.9, INFINITY), unqueued,
                     "fixed holds and waits for other jobs together are", "of the wait"},
                    {grade(rejected, 0.01, 0.1), rejected, "the model rejects", "of the jobs"}};
    Trust worst = verdict->jobs < FEW_JOBS ? FAIR : GOOD;
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        worst = MAX(worst, measures[i].trust);
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (measures[i].trust != GOOD || (worst == GOOD && i < TOLD_IF_GOOD))
            text_format(&verdict->reasons, "%s %.0f%% %s\n", measures[i].before,
                        100 * measures[i].percent, measures[i].after);
    if (verdict->jobs < FEW_JOBS)
        text_format(&verdict->reasons, "the log has only %lld job%s\n", (long long)verdict->jobs,
                    plural(verdict->jobs));
    return worst;
}

static const char *sharing_of(const Recording *recording)
{
    size_t shared = 0;
    for (size_t i = 0; i < recording->place_count; i++)
        shared += recording->places[i].shares_nodes;
    return shared == recording->place_count ? "cores" : shared ? "mixed" : "nodes";
}

static Time mean_of(double seconds, int64_t jobs)
{
    return jobs ? llround(seconds * SECOND / (double)jobs) : TIME_NONE;
}

static const char *const trust_names[] = {"good", "fair", "poor"};

const char *verdict_trust_by_waits(const Match *match)
{
    Verdict verdict = {.jobs = match->all.jobs,
                       .replayed_jobs = match->all.jobs,
                       .wait_ratio = match->wait_ratio,
                       .period_error = match->period_error,
                       .job_error = match->job_error};
    Trust trust = weigh(&verdict);
    verdict_free(&verdict);
    return trust_names[trust];
}

int verdict_reach(Verdict *verdict, const Fit *fit, Error *error)
{
    const WaitTotals *all = &fit->match.all;
    *verdict =
        (Verdict){.order = order_name((size_t)fit->best.choices[CHOICE_ORDER]),
                  .policy = policy_name((size_t)fit->replay.settings.policy),
                  .sharing = sharing_of(&fit->recording),
                  .nodes_source = fit->machine.source ? fit->machine.source
                                                      : machine_source_phrase(SIZE_FROM_CLUSTER),
                  .jobs = all->jobs,
                  .rejected = fit->replay.metrics.rejected,
                  .nodes = fit->cluster->nodes,
                  .cores = fit->cluster->cores,
                  .partitions = (int64_t)fit->cluster->partition_names.count,
                  .wait_ratio = fit->best.wait_ratio,
                  .period_error = fit->best.period_error,
                  .job_error = fit->best.job_error,
                  .held_share = fit->best.held_share,
                  .uninferred_ratio = fit->trials->wait_ratio,
                  .recorded_wait = mean_of(all->recorded, all->jobs),
                  .simulated_wait = mean_of(all->simulated, all->jobs),
                  .period = fit->match.period,
                  .replayed_jobs = fit->replay.metrics.jobs,
                  .fitted_wait = fit->best.mean_wait,
                  .plain_wait = fit->plain_wait};
    split_waits(verdict, fit);
    if (trial_has_findings(&fit->best))
        user_caps_describe(&verdict->caps_text, &fit->caps);
    verdict->caps = verdict->caps_text.size ? text_string(&verdict->caps_text) : NULL;
    verdict->trust = trust_names[all->recorded > 0 ? weigh(verdict) : POOR];
    if (!(all->recorded > 0))
        text_add(&verdict->reasons, "no job that the model admits waited, so the log says nothing "
                                    "of how the queue works\n");
    return text_check(&verdict->reasons, error) < 0 ? -1 : text_check(&verdict->caps_text, error);
}

cJSON *verdict_json(const Verdict *verdict)
{
    cJSON *json = cJSON_CreateObject();
    bool whole = fields_add_json(json, fields, verdict);
    cJSON *reasons = cJSON_AddArrayToObject(json, "reasons");
    for (Span rest = text_span(&verdict->reasons); whole && rest.size;) {
        Text line = {0};
        text_add_span(&line, span_take_until(&rest, '\n'));
        whole = json_put(reasons, NULL, json_from_text(&line, false));
    }
    return json_if_whole(json, whole);
}

void verdict_add_csv(Text *out, const Verdict *verdict)
{
    Text reasons = {0};
    for (Span rest = text_span(&verdict->reasons); rest.size;
         text_add(&reasons, rest.size ? "; " : ""))
        text_add_span(&reasons, span_take_until(&rest, '\n'));
    fields_add_keys(out, fields, "");
    text_add(out, "reasons\n");
    fields_add_cells(out, fields, verdict);
    csv_add_text(out, text_string(&reasons));
    text_add_char(out, '\n');
    out->failed |= reasons.failed;
    text_free(&reasons);
}
