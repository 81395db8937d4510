#include "resources/admissible.h"

#include <stdlib.h>

#include "base/memory.h"
#include "resources/vectors/allotter.h"

/* NULL if there is none. */
static const Cap *cap_exceeded(Caps caps, Charge charge)
{
    for (size_t i = 0; i < caps.count; i++)
        if (charge.of[caps.items[i].measure] > caps.items[i].most)
            return &caps.items[i];
    return NULL;
}

static int64_t least_nodes(const Site *site, size_t partition)
{
    const Cluster *cluster = site->model.cluster;
    return cluster->partition_names.count ? cluster->partitions[partition].min_nodes : 0;
}

/* Those of a partition's nodes that have the node-locked licences, or with NO_PARTITION of all. */
static int64_t cores_with(const Site *site, NodeLicences needs, size_t partition)
{
    int64_t cores = 0;
    if (!needs.count && partition != NO_PARTITION)
        return site->layout.extents[partition].cores;
    for (const Pool *pool = site->pools.pools; pool < site->pools.pools + site->pools.count; pool++)
        if (pool_serves(pool, partition) && pool_has_licences(pool, needs, 1))
            cores += (int64_t)range_size(pool->nodes) * pool->cores;
    return cores;
}

static bool is_within_limits(const Site *site, size_t job, const Demand *demand, size_t partition)
{
    Charge charge = site_charge(site, job, demand, partition);
    return demand->cores <= cores_with(site, demand->locked, partition) &&
           charge.of[LIMIT_NODES] >= least_nodes(site, partition) &&
           !cap_exceeded(caps_of(&site->affiliations, job, partition), charge);
}

/* An idle machine on which to try jobs. */
typedef struct {
    Allotter allotter;
    Allocation *scratch;
} Probe;

static bool can_hold(Probe *probe, const Demand *demand)
{
    const int64_t *capacity = probe->allotter.pools->capacity;
    return demand_may_fit(demand, capacity) &&
           (demand_is_for_cores(demand) ||
            allot(&probe->allotter, demand, capacity, probe->scratch));
}

/* False when memory ran out. */
static bool judge(Site *site, Probe *probe, size_t job)
{
    Demand demand = demand_of(&site->demands, job);
    PartitionSet admitted = NO_PARTITIONS;
    if (!site->admitted || !site->affiliations.of_job) {
        site->rejected[job] = !can_hold(probe, &demand);
        return true;
    }
    EACH_PARTITION (partition, &affiliation_of(&site->affiliations, job)->named) {
        PartitionSet only = partition_set_of(partition);
        demand.partitions = site->layout.differ ? &only : NULL;
        if (is_within_limits(site, job, &demand, partition) && can_hold(probe, &demand))
            partition_set_add(&admitted, partition);
    }
    site->rejected[job] = partition_set_is_empty(admitted);
    return (site->admitted[job] = interner_add(&site->partition_sets, &admitted)) !=
           INTERNER_FAILED;
}

bool site_find_rejected(Site *site)
{
    size_t count = site->demands.workload->count;
    Probe probe;
    site->partition_sets = (Interner){.key_size = sizeof(PartitionSet)};
    bool has_memory =
        allotter_init(&probe.allotter, &site->pools) &&
        (probe.scratch = allocations_take(&probe.allotter.allocations)) &&
        (site->rejected = malloc(count + 1)) &&
        (!site->affiliations.of_job || (site->admitted = BULK_NEW(uint32_t, count + 1)));
    for (size_t job = 0; has_memory && job < count; job++)
        has_memory = judge(site, &probe, job);
    allotter_free(&probe.allotter);
    return has_memory;
}

/* False if the machine has enough of each counter. */
static bool add_shortage(Text *out, const Site *site, const Demand *demand)
{
    const int64_t *capacity = site->pools.capacity;
    for (size_t i = 0; i < demand->licence_count; i++) {
        Share need = demand->licences[i];
        if (need.amount <= capacity[need.counter])
            continue;
        const char *name =
            site->model.cluster->licence_names.spellings[need.counter - COUNTER_FIRST_LICENCE];
        text_format(out, "needs %lld of the licence '%s', and there are %lld",
                    (long long)need.amount, span_excerpt(span_of(name)).text,
                    (long long)capacity[need.counter]);
        return true;
    }
    if (demand->cores > capacity[COUNTER_CORES])
        text_format(out, "needs %d cores, and there are %lld", demand->ranks,
                    (long long)capacity[COUNTER_CORES]);
    else if (demand->gpus > capacity[COUNTER_GPUS])
        text_format(out, "needs %d GPU%s, and there are %lld", demand->gpus, plural(demand->gpus),
                    (long long)capacity[COUNTER_GPUS]);
    return !demand_may_fit(demand, capacity);
}

static void add_locked(Text *out, const Site *site, NodeLicences needs)
{
    const Names *names = &site->model.cluster->licence_names;
    for (size_t i = 0; i < needs.count; i++) {
        const char *name = names->spellings[site->demands.locked_kinds[needs.items[i].counter]];
        text_format(out, " %s %lld of the licence '%s'", i ? "and" : "on nodes with",
                    (long long)needs.items[i].amount, span_excerpt(span_of(name)).text);
    }
}

/* False if the nodes with the job's node-locked licences have enough cores. */
static bool add_lack_of_nodes(Text *out, const Site *site, const Demand *demand, size_t partition)
{
    int64_t cores = cores_with(site, demand->locked, partition);
    if (!demand->locked.count || demand->cores <= cores)
        return false;
    text_format(out, "needs %d core%s", demand->ranks, plural(demand->ranks));
    add_locked(out, site, demand->locked);
    if (cores)
        text_format(out, ", and such nodes have %lld", (long long)cores);
    else
        text_add(out, ", and there is no such node");
    return true;
}

static void add_misfit(Text *out, const Site *site, const Demand *demand)
{
    text_format(out, "needs %d core%s", demand->ranks, plural(demand->ranks));
    if (demand->threads)
        text_format(out, ", in ranks of %d threads,", demand->threads);
    text_format(out, " with %d GPU%s and %g GiB", demand->gpus, plural(demand->gpus),
                (double)demand->memory / (1 << 30));
    add_locked(out, site, demand->locked);
    text_add(out, ", which no nodes offer together");
}

static void add_refusal(Text *out, const Site *site, size_t job, const Demand *demand,
                        size_t partition)
{
    const Names *names = &site->model.cluster->partition_names;
    Excerpt name = span_excerpt(span_of(names->count ? names->spellings[partition] : ""));
    Charge charge = site_charge(site, job, demand, partition);
    const Cap *cap = cap_exceeded(caps_of(&site->affiliations, job, partition), charge);
    int64_t cores = site->layout.extents[partition].cores;
    if (cap) {
        text_add(out, "needs ");
        measure_describe(out, cap->measure, charge.of[cap->measure]);
        text_add(out, ", and ");
        cap_describe(out, cap);
    } else if (demand->cores > cores) {
        text_format(out, "needs %d cores, and the partition '%s' has %lld", demand->ranks,
                    name.text, (long long)cores);
    } else if (charge.of[LIMIT_NODES] < least_nodes(site, partition)) {
        text_add(out, "needs ");
        measure_describe(out, LIMIT_NODES, charge.of[LIMIT_NODES]);
        text_format(out, ", and the partition '%s' takes no fewer than %lld (PartitionNodeLimit)",
                    name.text, (long long)least_nodes(site, partition));
    } else {
        if (!add_lack_of_nodes(out, site, demand, partition))
            add_misfit(out, site, demand);
        if (names->count)
            text_format(out, " in the partition '%s'", name.text);
    }
}

void site_add_rejection(Text *out, const Site *site, size_t job)
{
    Demand demand = demand_of(&site->demands, job);
    const char *lead = "";
    if (add_shortage(out, site, &demand) || add_lack_of_nodes(out, site, &demand, NO_PARTITION))
        return;
    if (!site->admitted) {
        add_misfit(out, site, &demand);
        return;
    }
    EACH_PARTITION (partition, &affiliation_of(&site->affiliations, job)->named) {
        text_add(out, lead);
        add_refusal(out, site, job, &demand, partition);
        lead = "; it also ";
    }
}

static const PartitionSet *admitted_to(const Site *site, size_t job)
{
    return interner_key(&site->partition_sets, site->admitted[job]);
}

PartitionSet site_partitions(const Site *site, size_t job, const Demand *demand)
{
    PartitionSet set = *admitted_to(site, job);
    if (demand->cores == demand->ranks)
        return set;
    EACH_PARTITION (partition, admitted_to(site, job))
        if (!is_within_limits(site, job, demand, partition))
            partition_set_remove(&set, partition);
    return set;
}

bool site_may_share(const Site *site, size_t job)
{
    if (!site->admitted)
        return site->layout.some_share;
    EACH_PARTITION (partition, admitted_to(site, job))
        if (site->layout.extents[partition].shares_nodes)
            return true;
    return false;
}

static bool may_run_on(const Site *site, size_t job, const Pool *pool)
{
    return (!site->admitted || partition_sets_meet(&pool->partitions, admitted_to(site, job))) &&
           pool_has_licences(pool, demands_locked(&site->demands, job), 1);
}

bool site_may_spread(const Site *site, size_t job)
{
    Demand demand = demand_of(&site->demands, job);
    int32_t threads = MAX(demand.threads, 1);
    int32_t nodes =
        workload_nodes_needed(site->demands.workload, job, site->model.cluster->cores_per_node);
    int32_t on_a_node = nodes_needed(demand.ranks / threads, nodes) * threads;
    for (const Pool *pool = site->pools.pools;
         demand.memory && pool < site->pools.pools + site->pools.count; pool++)
        if (may_run_on(site, job, pool) &&
            demand_ranks_in(&demand, pool->cores, pool->memory) < MIN(on_a_node, pool->cores))
            return false;
    return !demand.gpus;
}

static int64_t most_cores(const Site *site, size_t job, size_t partition)
{
    const Extent *extent = &site->layout.extents[partition];
    Caps caps = caps_of(&site->affiliations, job, partition);
    int64_t node = extent->usual->cores;
    int64_t cores = cores_with(site, demands_locked(&site->demands, job), partition);
    for (size_t i = 0; i < caps.count; i++) {
        const Cap *cap = &caps.items[i];
        int64_t nodes = cap->measure == LIMIT_CORES ? cap->most / node : cap->most;
        if (cap->measure == LIMIT_NODES || cap->measure == LIMIT_CORES)
            cores = MIN(cores, MIN(nodes, NODE_LIMIT) * node);
    }
    return cores;
}

int32_t site_most_nodes(const Site *site, size_t job)
{
    int64_t cores = 0;
    NodeLicences locked = demands_locked(&site->demands, job);
    if (!site->admitted)
        return locked.count ? (int32_t)(cores_with(site, locked, NO_PARTITION) /
                                        site->machine.cores_per_node)
                            : INT32_MAX;
    EACH_PARTITION (partition, admitted_to(site, job)) {
        int64_t here = most_cores(site, job, partition);
        cores = MAX(cores, here);
    }
    return (int32_t)(cores / site->machine.cores_per_node);
}

bool site_may_halve(const Site *site, size_t job, int32_t nodes)
{
    Demand demand = demand_of(&site->demands, job);
    int32_t usual = site->machine.cores_per_node;
    for (const Pool *pool = site->pools.pools; pool < site->pools.pools + site->pools.count; pool++)
        if (may_run_on(site, job, pool) &&
            (pool->cores != usual || !pool_has_licences(pool, demand.locked, 2) ||
             demand_ranks_in(&demand, usual / 2, pool->memory / 2) <
                 nodes_needed(demand.ranks, nodes)))
            return false;
    if (site->admitted)
        EACH_PARTITION (partition, admitted_to(site, job))
            if (most_cores(site, job, partition) < (int64_t)nodes * usual)
                return false;
    return !demand.gpus && nodes <= site_most_nodes(site, job);
}
