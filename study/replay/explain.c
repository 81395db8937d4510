#include "study/replay/explain.h"
#include "profiles/rows.h"

#include <string.h>

#include "resources/admissible.h"
#include "sched/pass.h"
#include "study/replay/partners.h"

enum { MOST_WIDTHS_TOLD = 6 };

void explanation_free(Explanation *explanation)
{
    text_free(&explanation->widths);
    text_free(&explanation->width_reason);
}

static const char *id_of(const Schedule *schedule, RequestId request, IdBuffer *buffer)
{
    return workload_id_text(schedule->workload, schedule_job(schedule, request)->id, buffer);
}

static int fail_rejected(const Schedule *schedule, const Site *site, size_t job, const char *id,
                         Error *error)
{
    Text why = {0};
    if (site)
        site_add_rejection(&why, site, job);
    else
        text_format(
            &why, "needs %d nodes, and the machine has %d",
            workload_nodes_needed(schedule->workload, job, schedule->machine.cores_per_node),
            schedule->machine.nodes);
    error_write(error, "job %s never starts: it %s", id, text_string(&why));
    text_free(&why);
    return -1;
}

int explanation_find_job(Explanation *explanation, const Schedule *schedule, const Site *site,
                         Error *error)
{
    const Workload *workload = schedule->workload;
    IdBuffer buffer;
    explanation->request = NO_REQUEST;
    for (RequestId i = 0; i < schedule->count; i++)
        if (strcmp(id_of(schedule, i, &buffer), explanation->id) == 0) {
            explanation->namesakes += explanation->request != NO_REQUEST;
            explanation->request = MIN(explanation->request, i);
        }
    if (explanation->request != NO_REQUEST)
        return 0;

    Excerpt id = span_excerpt(span_of(explanation->id));
    for (const Job *job = workload->jobs; job < workload->jobs + workload->count; job++)
        if (strcmp(workload_id_text(workload, job->id, &buffer), explanation->id) == 0)
            return fail_rejected(schedule, site, (size_t)(job - workload->jobs), id.text, error);
    return FAIL(error, "no job has the id '%s'; one with no run time or no cores is skipped",
                id.text);
}

static Spell *last_spell(Explanation *explanation)
{
    return explanation->spell_count
               ? &explanation->spells[MIN(explanation->spell_count, MOST_SPELLS) - 1]
               : NULL;
}

static bool is_ahead(Scheduler *scheduler, RequestId one, RequestId other)
{
    int64_t lead = scheduler_tier(scheduler, one) - scheduler_tier(scheduler, other);
    return lead ? lead > 0
                : goes_before(scheduler_priority(scheduler, one),
                              scheduler_priority(scheduler, other));
}

static void note_start(Explanation *explanation, Simulation *simulation, PendingReason reason)
{
    Scheduler *scheduler = &simulation->scheduler;
    explanation->has_started = true;
    explanation->start = scheduler->now;
    explanation->estimate =
        scheduler_is_halved(scheduler, explanation->request)
            ? scheduler_booking(scheduler, explanation->request)->until - scheduler->now
            : scheduler->requests[explanation->request].estimate;
    explanation->was_behind =
        reason.request != NO_REQUEST && (scheduler->policy->has_own_order ||
                                         is_ahead(scheduler, reason.request, explanation->request));
    explanation->ended = scheduler->ended_now;
    explanation->passed = reason;
    explanation->counts_halves = scheduler->guests;
    explanation->free_before = resources_free_nodes(&scheduler->resources);
    for (size_t turn = simulation->started_before; turn < simulation->started; turn++)
        explanation->free_before +=
            scheduler->requests[simulation->schedule->start_order[turn]].nodes;
}

static bool have_one_bar(const Spell *a, const Spell *b)
{
    return a->held == b->held && a->limit.name == b->limit.name && a->limit.tally == b->limit.tally;
}

static void note_wait(Explanation *explanation, Spell now, int32_t nodes)
{
    Spell *last = last_spell(explanation);
    bool lacks = now.most_free < nodes;
    bool is_own = now.reason.request == explanation->request;
    if (last && have_one_bar(last, &now) && lacks == (last->most_free < nodes) &&
        now.obstacle == last->obstacle &&
        (lacks || now.obstacle || now.reason.request == last->reason.request) &&
        (!is_own || now.reason.reserved == last->reason.reserved || !lacks)) {
        last->most_free = MAX(last->most_free, now.most_free);
        return;
    }
    explanation->spell_count++;
    *last_spell(explanation) = now;
}

/* NULL unless it is at a limit in each of its partitions. */
static const Cap *limit_reached(const Scheduler *scheduler, RequestId request)
{
    PartitionSet partitions = scheduler_partitions(scheduler, request);
    const Cap *cap = NULL;
    EACH_PARTITION (partition, &partitions)
        if (!(cap = scheduler_limit(scheduler, request, partition)))
            break;
    return cap;
}

static PendingReason pending_reason(Scheduler *scheduler, RequestId request)
{
    const Policy *policy = scheduler->policy;
    return policy->pending_reason ? policy->pending_reason(scheduler, request)
                                  : (PendingReason){NO_REQUEST, TIME_NONE};
}

/* A job that asks for halves has a use for those beside its possible partners too. */
static int32_t room_for(Scheduler *scheduler, RequestId request)
{
    int32_t nodes = resources_free_nodes(&scheduler->resources);
    size_t hosts = scheduler->requests[request].halved
                       ? guests_list_hosts(scheduler, guests_kind(scheduler, request), 0)
                       : 0;
    while (hosts--)
        nodes += scheduler->guests->offered[hosts].nodes;
    return nodes;
}

/* What is free does not matter to a job that is held or at a limit. */
static Spell spell_now(Simulation *simulation, RequestId request)
{
    Scheduler *scheduler = &simulation->scheduler;
    const Policy *policy = scheduler->policy;
    Spell barred = {scheduler->now, INT32_MAX, {NO_REQUEST, TIME_NONE}, .held = NOT_HELD};
    if (scheduler_job_state(scheduler, request) == JOB_HELD) {
        barred.held = eligibility_reason(&scheduler->eligibility, request, scheduler->now);
        return barred;
    }
    if (scheduler->now < simulation->pauses.until) {
        barred.obstacle = "the scheduler was paused";
        return barred;
    }
    const Cap *cap = limit_reached(scheduler, request);
    if (cap) {
        barred.limit = *cap;
        return barred;
    }
    PendingReason reason = pending_reason(scheduler, request);
    return (Spell){scheduler->now, room_for(scheduler, request), reason,
                   (policy->obstacle ? policy->obstacle : scheduler_obstacle)(scheduler, request),
                   .held = NOT_HELD};
}

static void watch_pass(void *context, Simulation *simulation)
{
    Explanation *explanation = context;
    Scheduler *scheduler = &simulation->scheduler;
    RequestId request = explanation->request;
    if (request >= simulation->arrived || explanation->has_started)
        return;
    const Spell *last = last_spell(explanation);
    bool waits = scheduler_job_state(scheduler, request) != JOB_RUNNING;
    int32_t nodes = waits ? scheduler->requests[request].nodes : explanation->nodes_awaited;
    if (last && last->most_free < nodes)
        explanation->short_of_nodes += scheduler->now - explanation->last_pass;
    explanation->last_pass = scheduler->now;
    explanation->nodes_awaited = nodes;
    explanation->awaits_halves = scheduler->requests[request].halved;
    if (waits)
        note_wait(explanation, spell_now(simulation, request), nodes);
    else
        note_start(explanation, simulation, pending_reason(scheduler, request));
}

Observer explanation_observer(Explanation *explanation)
{
    return (Observer){.passed = watch_pass, .context = explanation};
}

static void add_widths(Text *out, const Candidates *candidates, int32_t taken)
{
    size_t step = (candidates->count + MOST_WIDTHS_TOLD - 2) / MOST_WIDTHS_TOLD;
    const char *lead = step > 1 ? "Among its other widths are" : "It could have";
    for (size_t choice = 1; choice < candidates->count; choice++)
        if ((candidates->count - 1 - choice) % step == 0 ||
            candidates->widths[choice].nodes == taken) {
            text_format(out, "%s %d nodes (K_s = %.2f, E = %+.2f)", lead,
                        candidates_real_nodes(candidates, candidates->widths[choice].nodes),
                        candidates->widths[choice].speedup,
                        candidates_efficiency(candidates, choice));
            lead = ",";
        }
    text_add_char(out, '.');
}

static void add_why_no_widths(Text *out, const Widening *widening, size_t job)
{
    const Assignment *assignment = widening->assignment;
    int32_t threads = workload_ranks(assignment->workload, job).threads;
    uint32_t app = assignment_app(assignment, job);
    if (!assignment->picked[job])
        text_add(out, "It is not among the jobs that may be fragmented.");
    else if (app == NAME_NONE)
        text_add(out, "The profile has no curve for its app.");
    else if (!profile_has_curve(assignment->profile, app, threads))
        text_format(out, "The profile has no curve for its app with %d thread%s a rank.", threads,
                    plural(threads));
    else if (threads > schedule_node_cores(widening->schedule))
        text_format(out, "No node holds the %d threads of one of its ranks.", threads);
    else
        text_add(out, "It already has more nodes than its ranks need.");
}

void explanation_note_widths(Explanation *explanation, const Widening *widening)
{
    const Candidates *candidates = widening_candidates(widening, explanation->request);
    const Request *request = &widening->schedule->requests[explanation->request];
    Text *out = &explanation->widths;
    if (workload_has_gpus(widening->schedule->workload, request->job)) {
        text_add(out, "It has GPUs, so it is never widened.");
        return;
    }
    if (!candidates) {
        add_why_no_widths(out, widening, request->job);
        return;
    }
    text_add(out, assignment_is_random(widening->assignment) ? "It was dealt the curve of "
                                                             : "It follows the curve of ");
    text_format(
        out, "%s with %s, %s. ",
        span_excerpt(span_of(widening->assignment->profile->apps.spellings[candidates->app])).text,
        ranks_in_words(curve_ranks(candidates->curve.curve)).text,
        candidates->curve.measured ? "as measured" : "transferred");
    explanation->has_choice = candidates->count > 1;
    if (explanation->has_choice && widening->site && site_may_share(widening->site, request->job))
        text_format(out, "Widened, it takes whole nodes, which E weighs against its %d cores. ",
                    candidates->cores);
    if (explanation->has_choice)
        add_widths(out, candidates, request->nodes);
    else
        text_format(out, "No faster width lies within that curve, its ranks and %d nodes.",
                    widening_most_nodes(widening, explanation->request) /
                        schedule_node_size(widening->schedule));
}

void explanation_note_halves(Explanation *explanation, const Widening *widening)
{
    explanation->has_choice = true;
    partners_explain(&explanation->widths, widening, explanation->request);
}

static void add_seconds(Text *out, const char *lead, Time time)
{
    text_add(out, lead);
    text_add_time(out, time);
    text_add(out, " s");
}

static void add_job(Text *out, const char *lead, const Schedule *schedule, RequestId request)
{
    IdBuffer buffer;
    text_format(out, "%s %s", lead, span_excerpt(span_of(id_of(schedule, request, &buffer))).text);
}

static void add_hold(Text *out, const Schedule *schedule, RequestId request, HoldReason reason)
{
    const Workload *workload = schedule->workload;
    JobHold hold = workload_hold(workload, schedule->requests[request].job);
    IdBuffer buffer;
    if (reason == HELD_BY_DELAY) {
        add_seconds(out, " it was not to begin before ",
                    schedule->requests[request].submit + hold.delay);
        text_add(out, " (BeginTime)");
    } else if (reason == HELD_BY_THROTTLE) {
        text_format(out, " its array had the %d task%s that may run at once (JobArrayTaskLimit)",
                    hold.throttle, plural(hold.throttle));
    } else {
        uint32_t first = workload->holds.dependencies[hold.first_dependency].job;
        text_format(
            out, " it waited for job %s",
            span_excerpt(span_of(workload_id_text(workload, workload->jobs[first].id, &buffer)))
                .text);
        if (hold.dependency_count > 1)
            text_format(out, " %s %u more", hold.needs_any ? "or one of" : "and",
                        hold.dependency_count - 1);
        text_add(out, " (Dependency)");
    }
}

static void add_limit(Text *out, const Cap *limit)
{
    text_add(out, " it was at a limit: ");
    cap_describe(out, limit);
}

static void add_job_in_the_way(Text *out, const Schedule *schedule, PendingReason reason)
{
    text_format(out, " enough %ss were free, but it ", schedule_unit(schedule));
    add_job(out,
            reason.reserved == TIME_NONE
                ? "could not pass job"
                : "would have delayed a reservation. The first was that of job",
            schedule, reason.request);
}

static void add_spell(Text *out, const Explanation *explanation, const Schedule *schedule,
                      const Spell *spell)
{
    PendingReason reason = spell->reason;
    const char *unit = schedule_unit(schedule);
    add_seconds(out, "From ", spell->from);
    if (spell->held)
        add_hold(out, schedule, explanation->request, spell->held);
    else if (spell->limit.name)
        add_limit(out, &spell->limit);
    else if (spell->obstacle)
        text_format(out, " %s", spell->obstacle);
    else if (spell->most_free < explanation->nodes_awaited && explanation->awaits_halves)
        text_format(out, " it needed half of each of %d node%s, and no more than %d had one for it",
                    explanation->nodes_awaited, plural(explanation->nodes_awaited),
                    spell->most_free);
    else if (spell->most_free < explanation->nodes_awaited)
        text_format(out, " it needed %d %s%s, and no more than %d stood free",
                    explanation->nodes_awaited, unit, plural(explanation->nodes_awaited),
                    spell->most_free);
    else if (reason.request == NO_REQUEST)
        text_format(out, " enough %ss were free, but the policy held it back", unit);
    else if (reason.request == explanation->request)
        text_format(out, " enough %ss were free, but not for its whole estimate", unit);
    else
        add_job_in_the_way(out, schedule, reason);
    if (reason.reserved != TIME_NONE && reason.request == explanation->request)
        add_seconds(out, "; its reservation was for ", reason.reserved);
    else if (reason.reserved != TIME_NONE && !spell->obstacle &&
             spell->most_free >= explanation->nodes_awaited)
        add_seconds(out, ", for ", reason.reserved);
    text_add(out, ".\n");
}

static void add_spells(Text *out, const Explanation *explanation, const Schedule *schedule)
{
    size_t count = explanation->spell_count;
    for (size_t i = 0; i < MIN(count, MOST_SPELLS); i++) {
        if (i + 1 == MOST_SPELLS && count > MOST_SPELLS) {
            text_format(out, "The reason changed %zu more times.", count - MOST_SPELLS);
            text_format(out, " In all, too few %ss were free", schedule_unit(schedule));
            add_seconds(out, " for ", explanation->short_of_nodes);
            text_add(out, ".\n");
        }
        add_spell(out, explanation, schedule, &explanation->spells[i]);
    }
}

static void add_start(Text *out, const Explanation *explanation, const Schedule *schedule)
{
    PendingReason passed = explanation->passed;
    Time end = explanation->start + explanation->estimate;
    add_seconds(out, "At ", explanation->start);
    if (explanation->ended)
        text_format(out, " %zu job%s ended and", explanation->ended,
                    plural((int64_t)explanation->ended));
    if (explanation->counts_halves)
        text_add(out, " there was room for it");
    else
        text_format(out, " %d %s%s free", explanation->free_before, schedule_unit(schedule),
                    explanation->free_before == 1 ? " was" : "s were");
    if (!explanation->was_behind || passed.reserved == TIME_NONE) {
        text_add(out, ", and it started.\n");
        return;
    }
    add_job(out, ". It was backfilled past job", schedule, passed.request);
    add_seconds(out, ", which was reserved for ", passed.reserved);
    if (end <= passed.reserved)
        add_seconds(out, ": by its estimate it would end at ", end);
    else
        text_format(out, ": it took only %ss that were spare then", schedule_unit(schedule));
    text_add(out, ".\n");
}

static void add_interruptions(Text *out, const Schedule *schedule, const SiteRecord *record,
                              RequestId request)
{
    int64_t interruptions = 0;
    Time lost = 0;
    for (size_t i = 0; i < record->attempt_count; i++) {
        interruptions +=
            record->attempts[i].request == request && record->attempts[i].is_interrupted;
        lost += record->attempts[i].request == request ? record->attempts[i].lost : 0;
    }
    if (!interruptions)
        return;
    text_format(out, "It was struck %lld time%s", (long long)interruptions, plural(interruptions));
    add_seconds(out, ", lost ", lost);
    add_seconds(out, " of work, and ended at ", schedule_finish(schedule, request));
    text_add(out, ".\n");
}

static void add_kill(Text *out, const Schedule *schedule, RequestId request)
{
    if (schedule->halved || !schedule_is_killed_by_widening(schedule, request))
        return;
    add_seconds(out, "It was killed by widening: its limit was ", schedule->widened[request].limit);
    add_seconds(out, ", and it needed ", schedule->widened[request].work);
    text_add(out, ". The results count all of that time.\n");
}

void explanation_add_lines(Text *out, const Explanation *explanation, const Schedule *schedule,
                           const SiteRecord *record)
{
    RequestId id = explanation->request;
    const Request *request = &schedule->requests[id];
    int32_t needed = schedule_base_nodes(schedule, id);
    add_job(out, "Job", schedule, id);
    if (explanation->namesakes)
        text_format(out, " (the first of %zu with that id)", explanation->namesakes + 1);
    add_seconds(out, " was submitted at ", request->submit);
    add_seconds(out, " and waited ", explanation->start - request->submit);
    text_format(out, ". It needs %d %s%s and ran on %s%d", needed, schedule_unit(schedule),
                plural(needed), request->halved ? "one half of each of " : "", request->nodes);
    if (schedule->shared_node && request->curve != CURVE_NONE)
        text_format(out, ", as %d whole nodes", request->nodes / schedule->shared_node);
    if (schedule->partitions)
        text_format(out, ", in the partition '%s'",
                    span_excerpt(span_of(schedule_partition(schedule, id))).text);
    text_add(out, ".\n");
    add_spells(out, explanation, schedule);
    add_start(out, explanation, schedule);
    add_interruptions(out, schedule, record, id);
    add_kill(out, schedule, id);
    text_format(out, "%s\n",
                explanation->widths.size ? text_string(&explanation->widths)
                                         : "Fragmentation is off.");
    if (explanation->has_choice && explanation->width_reason.size)
        text_format(out, "%s\n", text_string(&explanation->width_reason));
}
