/* A cluster's nodes as resource counters. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_POOLS_H
#define FRAGSIM_RESOURCES_CLUSTER_POOLS_H

#include "resources/cluster/demands.h"
#include "resources/cluster/layout.h"

#define NO_MEMORY_LIMIT (INT64_MAX / 4)

/* Nodes `first` to `end` - 1. */
typedef struct {
    int32_t first, end;
} NodeRange;

/* Adjacent nodes that no job of the workload can tell apart. */
typedef struct {
    NodeRange nodes;
    int32_t cores, gpus; /* of one node */
    int64_t memory;
    PartitionSet partitions;
    const int32_t *licences; /* on one node, of each of the demands' `locked_kinds` */
} Pool;

typedef enum {
    GRAIN_NODES,    /* jobs take whole nodes, and each pool has a counter */
    GRAIN_CORES,    /* they take cores, and which ones changes no start */
    GRAIN_EACH_NODE /* some take cores, and each node has the counters below */
} Grain;

/* Each kind has a row, with a counter for each node. The rows of node-locked licences follow. */
enum { OWN_CORES, OWN_GPUS, OWN_MEMORY, OWN_KINDS };

typedef enum { PLACE_FIRST_FIT, PLACE_BEST_FIT, PLACE_LEAST_UTILIZED } NodeChoice;

/* What a job has on each of some nodes of one pool. */
typedef struct {
    NodeRange nodes;
    int32_t cores, gpus;
    int64_t memory;
} Piece;

typedef struct {
    Pool *pools; /* in the order of their nodes */
    size_t *by_preference;
    size_t count;
    Grain grain;
    NodeChoice choice;
    size_t first_counter, counter_count; /* the first of those laid out here, and all */
    size_t row;          /* the length of those of GPUs and memory; 0 if no job can lack either */
    size_t locked_kinds; /* each has a row, where each node has counters */
    int32_t *licences;   /* owns the pools' */
    int64_t *capacity;
    const Layout *layout; /* NULL where the partitions do not differ */
    /* Each node has counters only because widened jobs take whole ones. Any cores suit the other
     * jobs, so their reservations need name none; see floating.h. */
    bool floats;
} Pools;

/* Set `grain`, `choice`, `layout`, and `floats` if jobs may be widened; the rest to zero. False
 * when memory ran out; call pools_free either way. */
bool pools_init(Pools *pools, const Cluster *cluster, const Demands *demands);
void pools_free(Pools *pools);

const Pool *pool_of_node(const Pools *pools, int32_t node);

/* Any pool serves NO_PARTITION. */
static inline bool pool_serves(const Pool *pool, size_t partition)
{
    return partition == NO_PARTITION || partition_set_has(&pool->partitions, partition);
}

/* What is left of a node's GPUs and memory, from the levels of the nodes' own counters. */
static inline int64_t own_gpus(const Pools *pools, const int64_t *own, int32_t node)
{
    return pools->row ? own[OWN_GPUS * pools->row + (size_t)node] : 0;
}

static inline int64_t own_memory(const Pools *pools, const int64_t *own, int32_t node)
{
    return pools->row ? own[OWN_MEMORY * pools->row + (size_t)node] : NO_MEMORY_LIMIT;
}

/* The first node after one, and `end` at the latest, that has another number of cores left. */
static inline int32_t own_run_end(const int64_t *own, int32_t node, int32_t end)
{
    int64_t cores = own[node++];
    for (; node + 4 <= end; node += 4)
        if ((own[node] ^ cores) | (own[node + 1] ^ cores) | (own[node + 2] ^ cores) |
            (own[node + 3] ^ cores))
            break;
    while (node < end && own[node] == cores)
        node++;
    return node;
}

/* The cores left on those of some nodes that have at least so many. */
static inline int64_t own_cores_from(const int64_t *own, NodeRange nodes, int64_t least)
{
    int64_t cores = 0;
    for (int32_t node = nodes.first, end; node < nodes.end; node = end) {
        end = own_run_end(own, node, nodes.end);
        cores += own[node] >= least ? own[node] * (end - node) : 0;
    }
    return cores;
}

static inline int32_t pools_node_count(const Pools *pools)
{
    return pools->pools[pools->count - 1].nodes.end;
}

/* Where the row of a node-locked licence begins among the nodes' own counters. */
static inline size_t own_licence_row(const Pools *pools, size_t kind)
{
    return (OWN_KINDS - 1) * pools->row + (kind + 1) * (size_t)pools_node_count(pools);
}

static inline bool own_has_licences(const Pools *pools, const int64_t *own, int32_t node,
                                    NodeLicences needs)
{
    for (size_t i = 0; i < needs.count; i++)
        if (own[own_licence_row(pools, needs.items[i].counter) + (size_t)node] <
            needs.items[i].amount)
            return false;
    return true;
}

/* Whether an idle node of it has enough for so many jobs with these needs. */
static inline bool pool_has_licences(const Pool *pool, NodeLicences needs, int64_t jobs)
{
    for (size_t i = 0; i < needs.count; i++)
        if (pool->licences[needs.items[i].counter] < jobs * needs.items[i].amount)
            return false;
    return true;
}

static inline int32_t range_size(NodeRange range)
{
    return range.end - range.first;
}

#endif
