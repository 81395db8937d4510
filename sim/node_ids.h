/* Which nodes each job of a finished schedule held: the lowest that were free when it started.
 * On a uniform machine they change no start, so they are given out only when asked for. */
#ifndef FRAGSIM_SIM_NODE_IDS_H
#define FRAGSIM_SIM_NODE_IDS_H

#include "resources/nodes/node_map.h"
#include "sim/schedule.h"

/* Where a request's ranges are. In one word, since fresh memory is much of what a replay costs. */
typedef struct {
    uint64_t first : 36, count : 28;
} RangeSpan;

typedef struct {
    NodeRange *ranges;
    size_t capacity;
    float *shares;    /* beside them, of each node's cores; NULL if jobs take whole nodes */
    RangeSpan *spans; /* by request */
    int32_t machine;  /* its nodes */
} NodeIds;

/* Call node_ids_free whether or not these fail. The second only makes room for requests. */
int node_ids_assign(NodeIds *ids, const Schedule *schedule, Error *error);
bool node_ids_allocate(NodeIds *ids, size_t requests, int32_t machine);
void node_ids_free(NodeIds *ids);

static inline RangeSpan range_span(size_t first, size_t count)
{
    return (RangeSpan){first & ((UINT64_C(1) << 36) - 1), count & ((1U << 28) - 1)};
}

/* A request's ranges, ascending. */
static inline const NodeRange *node_ids_of(const NodeIds *ids, size_t request, size_t *count)
{
    *count = ids->spans[request].count;
    return ids->ranges + ids->spans[request].first;
}

#endif
