#include "policies/fragment/mode.h"

#include <stdlib.h>

#include "resources/admissible.h"

enum { FIRST_SLOTS = 32 };

/* Where the candidate widths are, or would go. */
static KnownWidths *slot_for(const Widening *widening, WidthsKey key)
{
    size_t at = ((uint64_t)(key.app + (uint32_t)key.most_nodes) << 32 | (uint32_t)key.cores) *
                    UINT64_C(0x9E3779B97F4A7C15) >>
                36;
    for (;; at++) {
        KnownWidths *slot = &widening->known[at & (widening->slot_count - 1)];
        WidthsKey held = slot->key;
        if (!slot->candidates ||
            (held.cores == key.cores && held.app == key.app && held.most_nodes == key.most_nodes &&
             held.shares == key.shares && held.ranks.count == key.ranks.count &&
             held.ranks.threads == key.ranks.threads))
            return slot;
    }
}

static bool double_slots(Widening *widening)
{
    Widening grown = {.slot_count = MAX(2 * widening->slot_count, FIRST_SLOTS)};
    if (!(grown.known = calloc(grown.slot_count, sizeof(KnownWidths))))
        return false;
    for (size_t i = 0; i < widening->slot_count; i++)
        if (widening->known[i].candidates)
            *slot_for(&grown, widening->known[i].key) = widening->known[i];
    free(widening->known);
    widening->known = grown.known;
    widening->slot_count = grown.slot_count;
    return true;
}

/* A job that a log shows on more nodes than its ranks need is spread already. */
static bool has_widths(const Widening *widening, uint32_t app, size_t job)
{
    const Workload *workload = widening->schedule->workload;
    int32_t cores_per_node = schedule_node_cores(widening->schedule);
    Ranks ranks = workload_ranks(workload, job);
    return profile_has_curve(widening->assignment->profile, app, ranks.threads) &&
           ranks.threads <= cores_per_node &&
           ranks_nodes_needed(ranks, cores_per_node) ==
               workload_nodes_needed(workload, job, cores_per_node);
}

static uint32_t app_of(const Widening *widening, RequestId request)
{
    size_t job = widening->schedule->requests[request].job;
    const Assignment *assignment = widening->assignment;
    uint32_t app = assignment->picked[job] ? assignment_app(assignment, job) : NAME_NONE;
    bool is_plain = !assignment->workload->has_threads && !assignment->profile->has_threads;
    return is_plain || app == NAME_NONE || has_widths(widening, app, job) ? app : NAME_NONE;
}

int32_t widening_most_nodes(const Widening *widening, RequestId request)
{
    int32_t most = widening->settings.rule.most_nodes;
    if (!widening->site)
        return most;
    int32_t allowed = site_most_nodes(widening->site, widening->schedule->requests[request].job);
    return MIN(most, allowed);
}

static WidthsKey key_of(const Widening *widening, uint32_t app, RequestId request)
{
    const Site *site = widening->site;
    size_t job = widening->schedule->requests[request].job;
    return (WidthsKey){app, workload_ranks(widening->schedule->workload, job),
                       schedule_job(widening->schedule, request)->cores,
                       widening_most_nodes(widening, request), site && site_may_share(site, job)};
}

static double true_speedup_at(const Widening *widening, const Candidates *candidates, Width width)
{
    return truth_speedup(widening->settings.truth, widening->assignment->profile, candidates,
                         schedule_node_cores(widening->schedule), width);
}

/* False when memory ran out. */
static bool add_truth(const Widening *widening, KnownWidths *known)
{
    const Candidates *candidates = known->candidates;
    if (!(known->true_speedups = calloc(candidates->count, sizeof(double))))
        return false;
    known->cheapest = candidates->widths[0];
    for (size_t choice = 1; choice < candidates->count; choice++) {
        Width width = candidates->widths[choice];
        width.speedup = known->true_speedups[choice] = true_speedup_at(widening, candidates, width);
        if (width.nodes * known->cheapest.speedup < known->cheapest.nodes * width.speedup)
            known->cheapest = width;
    }
    return true;
}

/* A log's jobs come in few sizes, so each list serves many. NULL when memory ran out. */
static const KnownWidths *find_or_add(Widening *widening, uint32_t app, RequestId request)
{
    const Schedule *schedule = widening->schedule;
    WidthsKey key = key_of(widening, app, request);
    WidthRule rule = widening->settings.rule;
    rule.most_nodes = key.most_nodes;
    if (2 * widening->known_count >= widening->slot_count && !double_slots(widening))
        return NULL;
    KnownWidths *slot = slot_for(widening, key);
    if (slot->candidates)
        return slot;
    JobCurve curve =
        job_curve(widening->assignment->profile, app, key.ranks, schedule_node_cores(schedule));
    Footprint footprint = {schedule_node_size(schedule), schedule_base_nodes(schedule, request),
                           key.shares ? (double)key.cores / schedule_node_cores(schedule)
                                      : curve.base_nodes};
    if (!(slot->candidates = candidates_create(curve, footprint, rule)))
        return NULL;
    slot->key = key;
    slot->candidates->app = app;
    slot->candidates->ranks = key.ranks;
    slot->candidates->cores = key.cores;
    slot->candidates->keeps_estimate = widening->settings.limit_rule == LIMIT_KEPT &&
                                       widening->schedule->intake.estimates != ESTIMATES_EXACT;
    widening->known_count++;
    return add_truth(widening, slot) ? slot : NULL;
}

/* Such a job would use all of its time however fast it ran. */
static bool keeps_its_length(const Widening *widening, RequestId request)
{
    const Schedule *schedule = widening->schedule;
    return widening->settings.truth.timeouts == TIMEOUTS_SAME &&
           workload_timed_out(schedule->workload, schedule->requests[request].job);
}

int widening_init(Widening *widening, Error *error)
{
    Schedule *schedule = widening->schedule;
    widening->final_rule = widening->settings.rule;
    if (schedule_allow_widening(schedule, error) < 0)
        return -1;
    for (RequestId i = 0; i < schedule->count; i++) {
        Width cheapest = {schedule->requests[i].nodes, 1};
        uint32_t app = app_of(widening, i);
        const KnownWidths *known = app == NAME_NONE ? NULL : find_or_add(widening, app, i);
        if (app != NAME_NONE && !known)
            return FAIL_MEMORY(error);
        schedule->base_area += (Wide)schedule->runtimes[i] * cheapest.nodes;
        if (known && !keeps_its_length(widening, i))
            cheapest = known->cheapest;
        schedule->least_area +=
            (Wide)time_shortened(schedule->runtimes[i], cheapest.speedup) * cheapest.nodes;
    }
    return 0;
}

void widening_free(Widening *widening)
{
    for (size_t i = 0; i < widening->slot_count; i++) {
        free(widening->known[i].candidates);
        free(widening->known[i].true_speedups);
    }
    free(widening->known);
    widening->known = NULL;
    widening->slot_count = 0;
}

static const KnownWidths *known_for(const Widening *widening, uint32_t app, RequestId request)
{
    return slot_for(widening, key_of(widening, app, request));
}

const Candidates *widening_candidates(const Widening *widening, RequestId request)
{
    uint32_t app = app_of(widening, request);
    return app == NAME_NONE ? NULL : known_for(widening, app, request)->candidates;
}

Time widening_limit(const Widening *widening, Time base_limit, Width width)
{
    return widening->settings.limit_rule == LIMIT_KEPT ? base_limit
                                                       : time_shortened(base_limit, width.speedup);
}

/* A curve marks the request as widened, so that a site gives it the nodes and not only its cores.
 */
static void mark_widened(Request *request, const Candidates *candidates)
{
    request->curve = candidates->curve.measured ? CURVE_MEASURED : CURVE_TRANSFERRED;
}

SimJob job_at_choice(SimJob base, const Candidates *candidates, size_t choice)
{
    if (!choice)
        return base;
    Width width = candidates->widths[choice];
    mark_widened(&base.request, candidates);
    base.request.nodes = width.nodes;
    base.runtime = time_shortened(base.runtime, width.speedup);
    if (!candidates->keeps_estimate)
        base.request.estimate = time_shortened(base.request.estimate, width.speedup);
    return base;
}

static WidenedJob true_times(const Widening *widening, RequestId request, Width believed,
                             double true_speedup)
{
    Time limit = schedule_base_limit(widening->schedule, request);
    Time work = MIN(schedule_job(widening->schedule, request)->runtime, limit);
    if (keeps_its_length(widening, request))
        return (WidenedJob){limit, work};
    WidenedJob job = {widening_limit(widening, limit, believed),
                      time_shortened(work, true_speedup)};
    /* Each is rounded to the microsecond, and that must kill nobody. */
    if (job.work == job.limit + 1)
        job.work = job.limit;
    return job;
}

/* What the policy plans with. `estimate` is the job's at N, which may be a prediction. */
static Time planned_time(const Schedule *schedule, RequestId request, Time estimate, double speedup)
{
    if (schedule->intake.estimates == ESTIMATES_EXACT)
        return schedule->widened[request].work;
    Time longest = widened_longest(schedule->widened[request]);
    return estimate < schedule_base_limit(schedule, request)
               ? MIN(time_shortened(estimate, speedup), longest)
               : longest;
}

static SimJob realise(Widening *widening, RequestId request, SimJob job, Width believed,
                      double true_speedup)
{
    Schedule *schedule = widening->schedule;
    schedule->widened[request] = true_times(widening, request, believed, true_speedup);
    job.runtime = schedule->widened[request].work;
    job.request.nodes = believed.nodes;
    job.request.estimate = planned_time(schedule, request, job.request.estimate, believed.speedup);
    if (assignment_is_random(widening->assignment))
        job.request.curve = CURVE_RANDOM;
    if (schedule->speedups)
        schedule->speedups[request] = believed.speedup;
    return job;
}

SimJob widening_realise(Widening *widening, RequestId request, SimJob base, size_t choice)
{
    if (!choice)
        return base;
    const KnownWidths *known = known_for(widening, app_of(widening, request), request);
    mark_widened(&base.request, known->candidates);
    return realise(widening, request, base, known->candidates->widths[choice],
                   known->true_speedups[choice]);
}

SimJob widening_realise_on(Widening *widening, RequestId request, SimJob base, int32_t nodes)
{
    const Candidates *candidates = widening_candidates(widening, request);
    Width width = {nodes, candidates_speedup(candidates, nodes)};
    mark_widened(&base.request, candidates);
    return realise(widening, request, base, width, true_speedup_at(widening, candidates, width));
}

SeenRun widening_seen(const Widening *widening, RequestId request)
{
    const Schedule *schedule = widening->schedule;
    WidenedJob job = schedule->requests[request].curve == CURVE_NONE
                         ? (WidenedJob){schedule_base_limit(schedule, request),
                                        schedule_job(schedule, request)->runtime}
                         : schedule->widened[request];
    bool was_killed = job.work > job.limit ||
                      (job.work == job.limit &&
                       workload_timed_out(schedule->workload, schedule->requests[request].job));
    return (SeenRun){MIN(job.work, job.limit), job.limit, was_killed};
}
