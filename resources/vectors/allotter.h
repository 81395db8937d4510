/* What a job would take of the resource counters. */
#ifndef FRAGSIM_RESOURCES_VECTORS_ALLOTTER_H
#define FRAGSIM_RESOURCES_VECTORS_ALLOTTER_H

#include "resources/vectors/allocation.h"
#include "resources/vectors/placement.h"

typedef struct {
    const Pools *pools;
    Allocations allocations;
    Placement placement; /* for GRAIN_EACH_NODE */
} Allotter;

/* False when memory ran out; call allotter_free either way. */
bool allotter_init(Allotter *allotter, const Pools *pools);
void allotter_free(Allotter *allotter);

/* Fills an allocation with what the job would take of these levels; false if they cannot hold it.
 * Of its partitions it takes the first, by tier, that can.
 * Unless each node has counters, higher levels hold whatever lower ones do. Every short cut of a
 * search rests on that. */
bool allot(Allotter *allotter, const Demand *demand, const int64_t *levels, Allocation *allocation);
/* Adds the nodes that the placement picks for an allocation of floating cores. */
bool allot_named_cores(Allotter *allotter, const Demand *demand, size_t partition,
                       const int64_t *levels, Allocation *allocation);
/* Adds all that some nodes of one pool have. */
void allot_whole_nodes(Allotter *allotter, const Pool *pool, NodeRange nodes,
                       Allocation *allocation);

#endif
