/* The limits on nodes and cores, and how the two relate. */
#ifndef FRAGSIM_BASE_NODES_H
#define FRAGSIM_BASE_NODES_H

#include "base/types.h"

#define NODE_LIMIT 16000000
#define CORE_LIMIT INT32_MAX /* in one job */
#define CORES_PER_NODE_LIMIT 1000000

/* N: the whole nodes that this many cores need. */
static inline int32_t nodes_needed(int32_t cores, int32_t cores_per_node)
{
    return (int32_t)((uint32_t)(cores - 1) / (uint32_t)cores_per_node + 1);
}

/* A job's ranks, and the threads of each. A thread takes a core. */
typedef struct {
    int32_t count, threads;
} Ranks;

/* N, when each rank is whole on a node. The threads must fit on one. */
static inline int32_t ranks_nodes_needed(Ranks ranks, int32_t cores_per_node)
{
    return nodes_needed(ranks.count, cores_per_node / ranks.threads);
}

#endif
