#include "sim/metrics/metrics.h"

#include <math.h>

#include "base/memory.h"

#define METRIC(member, kind, label) FIELD(Metrics, member, kind, label)
#define METRIC_AS(key, member, kind, label) \
    { \
        key, label, kind, offsetof(Metrics, member) \
    }

#define GROUP_METRICS(group, key) \
    METRIC_AS(key "_jobs", groups[group].jobs, FIELD_COUNT, NULL), \
        METRIC_AS(key "_mean_wait", groups[group].mean_wait, FIELD_TIME, NULL), \
        METRIC_AS(key "_mean_turnaround", groups[group].mean_turnaround, FIELD_TIME, NULL)

const Field metric_fields[] = {
    METRIC(jobs, FIELD_COUNT, "jobs simulated"),
    METRIC(skipped, FIELD_COUNT, "skipped"),
    METRIC_AS("skipped_no_runtime", left_out.no_runtime, FIELD_COUNT, "  no run time"),
    METRIC_AS("skipped_no_cores", left_out.no_cores, FIELD_COUNT, "  no cores"),
    METRIC_AS("skipped_negative_submit", left_out.negative_submit, FIELD_COUNT,
              "  negative submit time"),
    METRIC_AS("skipped_bad_lines", left_out.bad_lines, FIELD_COUNT, "  unreadable line"),
    METRIC_AS("partial_runs", left_out.partial_runs, FIELD_COUNT, "  partial runs, not counted"),
    METRIC_AS("dropped_dependencies", left_out.dependencies, FIELD_COUNT, "  dependencies dropped"),
    METRIC(rejected, FIELD_COUNT, "rejected as too large"),
    METRIC(killed, FIELD_COUNT, "killed at the estimate"),
    METRIC_AS("struck", interrupted, FIELD_COUNT, "  times struck by an outage"),
    METRIC(abandoned, FIELD_COUNT, "  given up after that"),
    METRIC(fragmented, FIELD_COUNT, "fragmented"),
    METRIC_AS("measured_jobs", curve_jobs[CURVE_MEASURED], FIELD_COUNT, "  on measured curves"),
    METRIC_AS("measured_core_share", curve_core_share[CURVE_MEASURED], FIELD_SHARE,
              "    of used core time"),
    METRIC_AS("transferred_jobs", curve_jobs[CURVE_TRANSFERRED], FIELD_COUNT,
              "  on transferred curves"),
    METRIC_AS("transferred_core_share", curve_core_share[CURVE_TRANSFERRED], FIELD_SHARE,
              "    of used core time"),
    METRIC_AS("dealt_jobs", curve_jobs[CURVE_RANDOM], FIELD_COUNT, "  on dealt curves"),
    METRIC_AS("dealt_core_share", curve_core_share[CURVE_RANDOM], FIELD_SHARE,
              "    of used core time"),
    METRIC(killed_by_widening, FIELD_COUNT, "  killed by widening"),
    METRIC(coscheduled, FIELD_COUNT, "  beside a partner"),
    METRIC(slowed, FIELD_COUNT, "  slowed by over 1%"),
    METRIC(max_job_slowdown, FIELD_SHARE, "    at the most by"),
    METRIC(offered_load, FIELD_REAL, "offered load"),
    METRIC(makespan, FIELD_TIME, "makespan"),
    METRIC(area_bound, FIELD_TIME, "  area bound"),
    METRIC(bound_ratio, FIELD_REAL, "  over that bound"),
    METRIC(mean_wait, FIELD_TIME, "mean wait"),
    METRIC(mean_held, FIELD_TIME, "  before eligible"),
    METRIC_AS("p50_wait", wait.p50, FIELD_TIME, "  median"),
    METRIC_AS("p90_wait", wait.p90, FIELD_TIME, "  90th percentile"),
    METRIC_AS("p95_wait", wait.p95, FIELD_TIME, "  95th percentile"),
    METRIC_AS("p99_wait", wait.p99, FIELD_TIME, "  99th percentile"),
    METRIC(max_wait, FIELD_TIME, "  longest"),
    METRIC(mean_turnaround, FIELD_TIME, "mean turnaround"),
    METRIC_AS("p50_turnaround", turnaround.p50, FIELD_TIME, "  median"),
    METRIC_AS("p90_turnaround", turnaround.p90, FIELD_TIME, "  90th percentile"),
    METRIC_AS("p95_turnaround", turnaround.p95, FIELD_TIME, "  95th percentile"),
    METRIC_AS("p99_turnaround", turnaround.p99, FIELD_TIME, "  99th percentile"),
    METRIC(mean_bounded_slowdown, FIELD_REAL, "mean bounded slowdown"),
    METRIC_AS("max_user_bounded_slowdown", fairness.highest, FIELD_REAL, "  highest of any user"),
    METRIC_AS("user_fairness", fairness.index, FIELD_REAL, "  fairness among users"),
    METRIC(utilization, FIELD_SHARE, "utilization of nodes"),
    METRIC(used, FIELD_SHARE, "core time used"),
    METRIC(natural_fragmentation, FIELD_SHARE, "natural fragmentation"),
    METRIC(artificial_fragmentation, FIELD_SHARE, "artificial fragmentation"),
    METRIC(external_fragmentation, FIELD_SHARE, "external fragmentation"),
    METRIC(external_with_queue, FIELD_SHARE, "  while jobs waited"),
    METRIC(charged_core_hours, FIELD_REAL, "charged core-hours"),
    METRIC(energy_kwh, FIELD_REAL, "  energy in kWh"),
    METRIC(failures, FIELD_COUNT, NULL),
    METRIC(availability, FIELD_SHARE, NULL),
    METRIC(unproductive_loss, FIELD_SHARE, NULL),
    METRIC(lost_work, FIELD_SHARE, NULL),
    METRIC(checkpoint_time, FIELD_SHARE, NULL),
    FOR_EACH_GROUP(GROUP_METRICS),
    {0},
};

/* Sums are exact, so that no result depends on their order. */
typedef struct {
    Wide wait, runtime;
    int64_t jobs;
} GroupSums;

typedef struct {
    GroupSums groups[GROUP_COUNT];
    Wide allocated, extra; /* node time */
    Wide other_halves;     /* core time, of the nodes in `allocated` */
    Wide used_on[CURVE_KINDS];
    double slowdown;
    double slowdown_bound; /* of a constant, the compiler would make a maximum with a branch */
    Time last_finish;
    Histogram *waits; /* and after it that of the turnarounds; NULL for few jobs */
} Totals;

static void add_to_group(GroupSums *group, Time wait, Time runtime)
{
    group->jobs++;
    group->wait += (uint64_t)wait; /* neither is negative, and a sign costs time */
    group->runtime += (uint64_t)runtime;
}

/* From the group of the nodes that it got to that of its N. */
static void regroup(Totals *totals, const Schedule *schedule, size_t i)
{
    const Request *request = &schedule->requests[i];
    Time wait = schedule->starts[i] - request->submit;
    int32_t machine = schedule->machine.nodes;
    GroupSums *counted = &totals->groups[group_by_width(request->nodes, machine)];
    *counted = (GroupSums){counted->wait - wait, counted->runtime - schedule->runtimes[i],
                           counted->jobs - 1};
    add_to_group(&totals->groups[group_by_width(schedule_base_nodes(schedule, i), machine)], wait,
                 schedule->runtimes[i]);
}

static void add_halved(Metrics *metrics, Totals *totals, const Schedule *schedule, size_t i)
{
    const HalvedJob *job = &schedule->halved[i];
    int64_t whole = (int64_t)schedule->requests[i].nodes * schedule->machine.cores_per_node;
    CurveKind source = job->is_transferred ? CURVE_TRANSFERRED : CURVE_MEASURED;
    source = schedule->workload->names_apps ? source : CURVE_RANDOM;
    regroup(totals, schedule, i);
    metrics->fragmented++;
    metrics->killed_by_widening += schedule_is_killed_by_widening(schedule, i);
    metrics->coscheduled += job->had_partner;
    metrics->curve_jobs[source]++;
    totals->used_on[source] += (Wide)schedule->runtimes[i] * schedule_job(schedule, i)->cores;
    metrics->slowed += schedule_is_slowed(schedule, i);
    metrics->max_job_slowdown = MAX(metrics->max_job_slowdown, schedule_slowdown(schedule, i));
    totals->other_halves += (Wide)schedule->runtimes[i] * (whole - schedule_cores(schedule, i));
}

/* Only fragmented jobs, and those that pair with some, need this. */
static void add_fragmented(Metrics *metrics, Totals *totals, const Schedule *schedule,
                           const bool *as_fragmented)
{
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        Time wait = schedule->starts[i] - request->submit;
        bool is_halved = schedule_ran_on_halves(schedule, i);
        if (as_fragmented ? as_fragmented[i] : request->curve != CURVE_NONE || is_halved)
            add_to_group(&totals->groups[GROUP_FRAGMENTED], wait, schedule->runtimes[i]);
        if (is_halved)
            add_halved(metrics, totals, schedule, i);
        if (request->curve == CURVE_NONE)
            continue;
        int32_t needed = schedule_base_nodes(schedule, i);
        regroup(totals, schedule, i);
        metrics->fragmented++;
        metrics->killed_by_widening += schedule_is_killed_by_widening(schedule, i);
        metrics->curve_jobs[request->curve]++;
        totals->used_on[request->curve] +=
            (Wide)schedule->runtimes[i] * schedule_job(schedule, i)->cores;
        totals->extra += (Wide)schedule->runtimes[i] * (request->nodes - needed);
    }
}

static Wide used_core_time(const Schedule *schedule)
{
    Wide used = 0;
    for (size_t i = 0; i < schedule->count; i++)
        used += (Wide)schedule->runtimes[i] * schedule_job(schedule, i)->cores;
    return used;
}

/* It groups the jobs by the nodes that they got; add_fragmented corrects that. Inlined, it would
 * lose registers to its caller. */
__attribute__((noinline)) static void add_up(Metrics *metrics, Totals *totals,
                                             const Schedule *schedule)
{
    const Request *requests = schedule->requests;
    const Time *starts = schedule->starts;
    const Time *runtimes = schedule->runtimes;
    int32_t machine = schedule->machine.nodes;
    Histogram *waits = totals->waits;
    double least = totals->slowdown_bound;
    Wide allocated = 0;
    double slowdown = 0;
    Time last_finish = 0;
    Time max_wait = 0;
    for (size_t i = 0, count = schedule->count; i < count; i++) {
        Time runtime = runtimes[i];
        Time wait = starts[i] - requests[i].submit;
        allocated += (Wide)runtime * requests[i].nodes;
        slowdown += bounded_slowdown(wait, runtime, least);
        last_finish = MAX(last_finish, starts[i] + runtime);
        max_wait = MAX(max_wait, wait);
        add_to_group(&totals->groups[group_by_width(requests[i].nodes, machine)], wait, runtime);
        if (waits) {
            histogram_add(waits, i, wait);
            histogram_add(waits + 1, i, wait + runtime);
        }
    }
    totals->allocated = allocated;
    totals->slowdown = slowdown;
    totals->last_finish = last_finish;
    metrics->max_wait = max_wait;
}

static GroupMeans means_of(GroupSums sums)
{
    if (!sums.jobs)
        return (GroupMeans){0, TIME_NONE, TIME_NONE};
    return (GroupMeans){sums.jobs, time_mean(sums.wait, (size_t)sums.jobs),
                        time_mean(sums.wait + sums.runtime, (size_t)sums.jobs)};
}

static void average_groups(Metrics *metrics, GroupSums *groups)
{
    GroupSums all = {0};
    const GroupSums *fragmented = &groups[GROUP_FRAGMENTED];
    for (const GroupSums *group = groups; group < fragmented; group++)
        all = (GroupSums){all.wait + group->wait, all.runtime + group->runtime,
                          all.jobs + group->jobs};
    groups[GROUP_OTHER] =
        (GroupSums){all.wait - fragmented->wait, all.runtime - fragmented->runtime,
                    all.jobs - fragmented->jobs};
    for (size_t i = 0; i < GROUP_COUNT; i++)
        metrics->groups[i] = means_of(groups[i]);
    metrics->mean_wait = means_of(all).mean_wait;
    metrics->mean_turnaround = means_of(all).mean_turnaround;
}

static double share_of(Wide part, Wide whole)
{
    return (double)part / (double)whole;
}

static MachineUse machine_use(const Totals *totals, const Schedule *schedule, ReplaySite site)
{
    Machine machine = schedule->machine;
    if (site.record && site.record->attempt_count)
        return machine_use_of_attempts(schedule, site);
    int64_t cores = (int64_t)machine.nodes * machine.cores_per_node;
    Wide allocated = totals->allocated * machine.cores_per_node - totals->other_halves;
    return (MachineUse){.cores = cores,
                        .units = schedule->halved ? cores : machine.nodes,
                        .unit_time = schedule->halved ? allocated : totals->allocated,
                        .allocated = allocated,
                        .used = machine.cores_per_node == 1 ? totals->allocated
                                                            : used_core_time(schedule),
                        .extra = totals->extra * machine.cores_per_node};
}

static void split_core_time(Metrics *metrics, const Totals *totals, const Schedule *schedule,
                            ReplaySite site)
{
    MachineUse use = machine_use(totals, schedule, site);
    Wide whole = (Wide)metrics->makespan * use.cores;
    metrics->utilization = share_of(use.unit_time, (Wide)metrics->makespan * use.units);
    metrics->used = share_of(use.used, whole);
    metrics->natural_fragmentation = share_of(use.allocated - use.extra - use.used, whole);
    metrics->artificial_fragmentation = share_of(use.extra, whole);
    metrics->external_fragmentation = share_of(whole - use.allocated, whole);
    metrics->external_with_queue = share_of(schedule->idle_with_queue, whole);
    metrics->lost_work = share_of(use.lost, use.allocated);
    metrics->checkpoint_time = share_of(schedule->checkpoint_time, use.allocated);
    metrics->charged_core_hours = (double)use.allocated / CORE_HOUR;
    metrics->interrupted = use.interrupted;
    for (size_t kind = 0; kind < CURVE_KINDS; kind++)
        metrics->curve_core_share[kind] = share_of(totals->used_on[kind], use.used);
}

static void mark_unknown(Metrics *metrics)
{
    for (const Field *field = metric_fields; field->key; field++) {
        void *value = (char *)metrics + field->offset;
        if (field->kind == FIELD_TIME)
            *(Time *)value = TIME_NONE;
        else if (field->kind != FIELD_COUNT)
            *(double *)value = NAN;
    }
}

static void compare_areas(Metrics *metrics, const Schedule *schedule, ReplaySite site,
                          Wide allocated)
{
    Wide nodes = schedule->machine.nodes;
    Wide base = schedule->base_area ? schedule->base_area : allocated;
    Wide least = schedule->base_area ? schedule->least_area : allocated;
    Time arrivals = schedule->requests[schedule->count - 1].submit - schedule->requests[0].submit;
    metrics->offered_load = arrivals ? share_of(base, arrivals * nodes) : NAN;
    bool has_bound = machine_use_has_area_bound(site);
    metrics->area_bound = has_bound ? time_mean(least, (size_t)nodes) : TIME_NONE;
    metrics->bound_ratio = has_bound ? share_of(metrics->makespan * nodes, least) : NAN;
}

static Time mean_held(const Schedule *schedule)
{
    Wide held = 0;
    for (size_t i = 0; schedule->eligible && i < schedule->count; i++)
        held += schedule->eligible[i] - schedule->requests[i].submit;
    return time_mean(held, schedule->count);
}

static Time wait_at(const void *context, size_t i)
{
    const Schedule *schedule = context;
    return schedule->starts[i] - schedule->requests[i].submit;
}

static Time turnaround_at(const void *context, size_t i)
{
    return wait_at(context, i) + ((const Schedule *)context)->runtimes[i];
}

/* False when memory ran out. */
static bool measure(Metrics *metrics, const Schedule *schedule, ReplaySite site,
                    const bool *as_fragmented, Histogram *histograms)
{
    size_t count = schedule->count;
    Totals totals = {.slowdown_bound = SLOWDOWN_BOUND, .waits = histograms};
    add_up(metrics, &totals, schedule);
    if (schedule->widened || schedule->halved || as_fragmented)
        add_fragmented(metrics, &totals, schedule, as_fragmented);
    metrics->makespan = totals.last_finish - schedule->requests[0].submit;
    average_groups(metrics, totals.groups);
    metrics->mean_held = mean_held(schedule);
    compare_areas(metrics, schedule, site, totals.allocated);
    metrics->mean_bounded_slowdown = totals.slowdown / (double)count;
    split_core_time(metrics, &totals, schedule, site);
    return fairness_find(&metrics->fairness, schedule) &&
           percentiles_find(&metrics->wait, histograms, count, wait_at, schedule) &&
           percentiles_find(&metrics->turnaround, histograms ? histograms + 1 : NULL, count,
                            turnaround_at, schedule);
}

static bool measure_many(Metrics *metrics, const Schedule *schedule, ReplaySite site,
                         const bool *as_fragmented)
{
    uint16_t *buckets = BULK_NEW(uint16_t, 2 * schedule->count);
    if (!buckets)
        return false;
    Histogram histograms[] = {{.buckets = buckets}, {.buckets = buckets + schedule->count}};
    bool done = measure(metrics, schedule, site, as_fragmented, histograms);
    bulk_free(buckets);
    return done;
}

int metrics_compute(Metrics *metrics, const Schedule *schedule, ReplaySite site,
                    const bool *as_fragmented, Error *error)
{
    LeftOut out = schedule->workload->left_out;
    *metrics =
        (Metrics){.jobs = (int64_t)schedule->count,
                  .skipped = out.no_runtime + out.no_cores + out.negative_submit + out.bad_lines,
                  .rejected = (int64_t)(schedule->workload->count - schedule->count),
                  .killed = (int64_t)schedule->killed,
                  .abandoned = site.record ? site.record->abandoned : 0,
                  .left_out = out,
                  .availability = 1};
    if (!schedule->count) {
        mark_unknown(metrics);
        return 0;
    }
    bool done = schedule->count > FEW_VALUES
                    ? measure_many(metrics, schedule, site, as_fragmented)
                    : measure(metrics, schedule, site, as_fragmented, NULL);
    return done ? 0 : FAIL_MEMORY(error);
}
