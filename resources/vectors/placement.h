/* Which of the shared nodes a job's cores, GPUs, memory and node-locked licences come from, by a
 * look at each node. */
#ifndef FRAGSIM_RESOURCES_VECTORS_PLACEMENT_H
#define FRAGSIM_RESOURCES_VECTORS_PLACEMENT_H

#include "resources/vectors/runs.h"

typedef struct NodeOffer NodeOffer;

typedef struct {
    const Pools *pools;
    Piece *pieces; /* the result */
    size_t piece_count;
    NodeOffer *candidates;
    NodeRun *runs;
} Placement;

/* False when memory ran out; call placement_free either way. */
bool placement_init(Placement *placement, const Pools *pools);
void placement_free(Placement *placement);

/* With the levels of the nodes' own counters, in a partition or in NO_PARTITION. False if they
 * cannot hold the job. */
bool placement_find(Placement *placement, const Demand *demand, size_t partition,
                    const int64_t *node_levels);

#endif
