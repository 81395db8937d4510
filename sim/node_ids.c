#include "sim/node_ids.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/ends.h"

void node_ids_free(NodeIds *ids)
{
    bulk_free(ids->ranges);
    free(ids->shares);
    bulk_free(ids->spans);
    *ids = (NodeIds){0};
}

bool node_ids_allocate(NodeIds *ids, size_t requests, int32_t machine)
{
    *ids = (NodeIds){.spans = BULK_NEW(RangeSpan, requests + 1), .machine = machine};
    if (ids->spans)
        memset(ids->spans, 0, (requests + 1) * sizeof *ids->spans);
    return ids->spans;
}

/* The runs of idle nodes, each as long as it can be. A run is noted only at its two edges, so that
 * taking or joining one costs the same at any length. Edge i is the one before node i. */
typedef struct {
    int32_t ahead, behind; /* the nodes in the run that starts here, or ends here; else 0 */
} Edge;

typedef struct {
    Edge *edges;
    BitSet firsts;
    int32_t lowest; /* no run starts before it */
} IdleRuns;

HOT_INLINE void give_back(IdleRuns *idle, NodeRange range)
{
    Edge *edges = idle->edges;
    int32_t first = range.first - edges[range.first].behind;
    int32_t end = range.end + edges[range.end].ahead;
    edges[range.first].behind = edges[range.end].ahead = 0;
    edges[first].ahead = edges[end].behind = end - first;
    bitset_put(&idle->firsts, range.end, false);
    bitset_put(&idle->firsts, first, true);
    idle->lowest = MIN(idle->lowest, first);
}

/* Up to so many nodes from the lowest run. */
HOT_INLINE NodeRange take_run(IdleRuns *idle, int32_t most)
{
    Edge *edges = idle->edges;
    int32_t first = idle->lowest = bitset_first(&idle->firsts, idle->lowest);
    int32_t end = first + edges[first].ahead;
    int32_t cut = MIN(end, first + most);
    edges[first].ahead = 0;
    edges[cut].ahead = edges[end].behind = end - cut;
    bitset_put(&idle->firsts, first, false);
    bitset_put(&idle->firsts, cut, cut < end);
    return (NodeRange){first, cut};
}

/* There are no more ranges than nodes, and at most one more than are held. */
HOT_INLINE size_t take_lowest(IdleRuns *idle, int32_t nodes, NodeRange *ranges)
{
    size_t count = 0;
    for (; nodes; nodes -= range_size(ranges[count++]))
        ranges[count] = take_run(idle, nodes);
    return count;
}

HOT_INLINE void release_until(Time now, Ends *ends, IdleRuns *idle, const NodeIds *ids)
{
    while (ends_next(ends) <= now) {
        size_t count;
        const NodeRange *ranges = node_ids_of(ids, ends_pop(ends).turn, &count);
        for (size_t i = 0; i < count; i++)
            give_back(idle, ranges[i]);
    }
}

/* The runs come by value, so that their pointers stay in registers. Room that stays unused costs
 * nothing, while growing breaks up huge pages, so it starts with enough for most logs. */
static bool hand_out(NodeIds *ids, const Schedule *schedule, Ends *ends, IdleRuns idle)
{
    enum { RANGES_PER_JOB = 4 };
    size_t used = 0;
    if (!BULK_RESERVE(ids->ranges, ids->capacity, RANGES_PER_JOB * schedule->count))
        return false;
    give_back(&idle, (NodeRange){0, schedule->machine.nodes});
    for (size_t turn = 0; turn < schedule->count; turn++) {
        RequestId request = schedule->start_order[turn];
        int32_t nodes = schedule->requests[request].nodes;
        release_until(schedule->starts[request], ends, &idle, ids);
        if (!BULK_RESERVE(ids->ranges, ids->capacity, used + MIN((size_t)nodes, used + 1)))
            return false;
        size_t count = take_lowest(&idle, nodes, ids->ranges + used);
        ids->spans[request] = range_span(used, count);
        used += count;
        ends_push(ends, (End){schedule_finish(schedule, request), .turn = request});
    }
    return true;
}

int node_ids_assign(NodeIds *ids, const Schedule *schedule, Error *error)
{
    int32_t nodes = schedule->machine.nodes;
    IdleRuns idle = {.edges = calloc((size_t)nodes + 1, sizeof(Edge))};
    Ends ends = {0};
    bool has_room = node_ids_allocate(ids, schedule->count, nodes) && idle.edges &&
                    ends_init(&ends, schedule_most_running(schedule)) &&
                    bitset_init(&idle.firsts, nodes + 1) && hand_out(ids, schedule, &ends, idle);
    ends_free(&ends);
    bitset_free(&idle.firsts);
    free(idle.edges);
    return has_room ? 0 : FAIL_MEMORY(error);
}
