/* What each of a workload's jobs asks of a cluster. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_DEMANDS_H
#define FRAGSIM_RESOURCES_CLUSTER_DEMANDS_H

#include "resources/cluster/partition_set.h"
#include "resources/request.h"

/* All that can be taken is a row of resource counters: the machine's cores and GPUs in all, each
 * floating licence, and then those that pools.h lays out. */
enum { COUNTER_CORES, COUNTER_GPUS, COUNTER_FIRST_LICENCE };

typedef struct {
    size_t counter;
    int64_t amount;
} Share;

/* What a job needs on each of its nodes of node-locked licences. A share's counter is a position
 * in the demands' `locked_kinds`. */
typedef struct {
    const Share *items;
    size_t count;
} NodeLicences;

typedef struct {
    int64_t cores;  /* that its nodes must have together: more than its ranks if it is spread */
    int64_t memory; /* in bytes, distributed evenly over its ranks */
    int32_t ranks, gpus;
    const Share *licences; /* floating ones */
    size_t licence_count;
    const PartitionSet *partitions; /* it runs in one of these; NULL where they do not differ */
    bool asks_one_node;
    bool is_spread; /* it takes whole nodes, even where others share them */
    bool floats;    /* it is met by a count of shared cores, with no nodes named */
    int32_t
        threads; /* if not 0, its `ranks` are threads, which lie on a node in groups of so many */
    NodeLicences locked;
} Demand;

/* The shares of all jobs, one job after the other. */
typedef struct {
    Share *items;
    size_t count, capacity;
    uint32_t *first; /* by job, and then `count`; NULL if no job has extras */
} JobShares;

typedef struct {
    const Workload *workload;
    JobShares floating, locked; /* licences; `locked.first` is also NULL if the cluster has none */
    uint8_t locked_kinds[MOST_LICENCES]; /* the cluster's node-locked licences that a job needs */
    size_t locked_kind_count;
    bool asks_memory, asks_gpus; /* some job does */
    int32_t most_threads;        /* that a node can hold; 0 if no job is hybrid */
} Demands;

/* Call demands_free whether or not it fails. */
int demands_init(Demands *demands, const Workload *workload, const Cluster *cluster, Error *error);
void demands_free(Demands *demands);

/* Cores that a hybrid job's threads leave idle may lie anywhere, so such a job is counted by its
 * cores. */
static inline int32_t demands_threads(const Demands *demands, size_t job)
{
    if (!demands->most_threads)
        return 0;
    Ranks ranks = workload_ranks(demands->workload, job);
    bool fills_its_cores = ranks.count * ranks.threads == demands->workload->jobs[job].cores;
    return ranks.threads > 1 && ranks.threads <= demands->most_threads && fills_its_cores
               ? ranks.threads
               : 0;
}

static inline NodeLicences demands_locked(const Demands *demands, size_t job)
{
    const JobShares *locked = &demands->locked;
    return locked->count ? (NodeLicences){locked->items + locked->first[job],
                                          locked->first[job + 1] - locked->first[job]}
                         : (NodeLicences){0};
}

/* A machine without a cluster file has no limit but its cores. */
static inline Demand demand_of(const Demands *demands, size_t job)
{
    int32_t cores = demands->workload->jobs[job].cores;
    const JobExtra *extra = demands->floating.first ? workload_extra(demands->workload, job) : NULL;
    if (!extra)
        return (Demand){cores, .ranks = cores, .threads = demands_threads(demands, job)};
    uint32_t first = demands->floating.first[job];
    size_t count = demands->floating.first[job + 1] - first;
    return (Demand){cores,
                    extra->sizes.memory_gib > 0 ? bytes_of_gib(extra->sizes.memory_gib) : 0,
                    cores,
                    extra->sizes.gpus,
                    count ? demands->floating.items + first : NULL,
                    count,
                    NULL,
                    .asks_one_node = extra->sizes.nodes == 1,
                    .threads = demands_threads(demands, job),
                    .locked = demands_locked(demands, job)};
}

/* A job with extra nodes covers as many cores as that many of the usual size have. */
static inline Demand demand_of_request(const Demands *demands, const Request *request,
                                       int32_t cores_per_node)
{
    Demand demand = demand_of(demands, request->job);
    if ((demand.is_spread = request->curve != CURVE_NONE))
        demand.cores = (int64_t)request->nodes * cores_per_node;
    return demand;
}

/* A quick test against the counters for the whole machine, which a look at the nodes may overrule.
 */
static inline bool demand_may_fit(const Demand *demand, const int64_t *levels)
{
    if (levels[COUNTER_CORES] < demand->cores ||
        (demand->gpus && levels[COUNTER_GPUS] < demand->gpus))
        return false;
    for (size_t i = 0; i < demand->licence_count; i++)
        if (levels[demand->licences[i].counter] < demand->licences[i].amount)
            return false;
    return true;
}

/* Whether any cores will do, on whichever nodes they are. */
static inline bool demand_is_for_cores(const Demand *demand)
{
    return !demand->memory && !demand->gpus && !demand->threads && !demand->locked.count;
}

/* How many of its ranks fit in so many cores and bytes. */
static inline int64_t demand_ranks_in(const Demand *demand, int64_t cores, int64_t memory)
{
    int64_t ranks = MAX(cores, 0);
    if (demand->memory && memory < demand->memory && ranks)
        ranks = MIN(ranks, (int64_t)((Wide)MAX(memory, 0) * demand->ranks / demand->memory));
    return demand->threads ? ranks - ranks % demand->threads : ranks;
}

#endif
