/* The shared nodes that are partly in use, in the order in which a placement prefers them.
 *
 * Each pair of a node and a number of free cores has a fixed place in that order, and a set holds
 * the places that are true now. So the best node is the next member of the set. */
#ifndef FRAGSIM_RESOURCES_NODES_PARTIAL_NODES_H
#define FRAGSIM_RESOURCES_NODES_PARTIAL_NODES_H

#include "resources/cluster/pools.h"
#include "resources/nodes/bitset.h"

/* The places of one pool's nodes when they have so many cores free. */
typedef struct {
    double rank;
    int32_t first_place, pool, free_cores;
} Bucket;

typedef struct {
    const Pools *pools;
    int32_t *used; /* cores, by node; 0 unless it is among shared pieces */
    BitSet places;
    /* First fit goes by node alone, and has none of these: */
    Bucket *buckets; /* by rank, and then an end mark */
    int32_t bucket_count;
    int32_t *first_places; /* by pool and free cores: each pool's start at its `offsets` */
    size_t *offsets;
} PartialNodes;

typedef struct {
    int32_t node; /* INT32_MAX if there is none */
    int32_t free_cores;
} Vacancy;

/* False when memory ran out; call partial_nodes_free either way. */
bool partial_nodes_init(PartialNodes *partial, const Pools *pools);
void partial_nodes_free(PartialNodes *partial);

/* With none or all of its cores in use, the node leaves the order. */
void partial_nodes_set(PartialNodes *partial, const Pool *pool, int32_t node, int32_t used);

/* The first in the placement's order. */
Vacancy partial_nodes_first(const PartialNodes *partial);
/* For best fit, and the lowest among equals: the tightest with so many cores, and the roomiest. */
Vacancy partial_nodes_tightest(const PartialNodes *partial, int32_t cores);
Vacancy partial_nodes_roomiest(const PartialNodes *partial);

#endif
