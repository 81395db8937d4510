/* Which nodes each job of a finished schedule held: the lowest that were free when it started.
 * On a uniform machine they change no start, so they are given out only when asked for. */
#ifndef FRAGSIM_SIM_NODE_IDS_H
#define FRAGSIM_SIM_NODE_IDS_H

#include "resources/nodes/node_map.h"
#include "sim/schedule.h"

typedef struct {
    NodeRange *ranges;
    size_t range_count, capacity;
    float *shares;   /* beside them, of each node's cores; NULL if jobs take whole nodes */
    size_t *offsets; /* of each request's first range */
    uint32_t *counts;
    int32_t machine; /* its nodes */
} NodeIds;

/* Call node_ids_free whether or not these fail. The second only makes room for requests. */
int node_ids_assign(NodeIds *ids, const Schedule *schedule, Error *error);
bool node_ids_allocate(NodeIds *ids, size_t requests, int32_t machine);
void node_ids_free(NodeIds *ids);

/* A request's ranges, ascending. */
static inline const NodeRange *node_ids_of(const NodeIds *ids, size_t request, size_t *count)
{
    *count = ids->counts[request];
    return ids->ranges + ids->offsets[request];
}

#endif
