#include "sim/node_ids.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/ends.h"

void node_ids_free(NodeIds *ids)
{
    bulk_free(ids->ranges);
    free(ids->shares);
    free(ids->offsets);
    free(ids->counts);
    *ids = (NodeIds){0};
}

bool node_ids_allocate(NodeIds *ids, size_t requests, int32_t machine)
{
    *ids = (NodeIds){.offsets = calloc(requests + 1, sizeof *ids->offsets),
                     calloc(requests + 1, sizeof *ids->counts),
                     machine};
    return ids->offsets && ids->counts;
}

static bool take_lowest(BitSet *idle, int32_t nodes, NodeIds *ids)
{
    for (NodeRange run = {0}; nodes; nodes -= range_size(run)) {
        if (!BULK_RESERVE(ids->ranges, ids->room, ids->range_count + 1))
            return false;
        run.first = bitset_next(idle, run.end);
        run.end = bitset_run_end(idle, run.first, run.first + nodes);
        bitset_remove(idle, run.first, run.end);
        ids->ranges[ids->range_count++] = run;
    }
    return true;
}

static void release_until(Time now, Ends *ends, BitSet *idle, const NodeIds *ids)
{
    while (ends_next(ends) <= now) {
        size_t count;
        const NodeRange *ranges = node_ids_of(ids, ends_pop(ends).turn, &count);
        for (size_t i = 0; i < count; i++)
            bitset_add(idle, ranges[i].first, ranges[i].end);
    }
}

static bool hand_out(NodeIds *ids, const Schedule *schedule, Ends *ends, BitSet *idle)
{
    bitset_add(idle, 0, idle->size);
    for (size_t turn = 0; turn < schedule->count; turn++) {
        RequestId request = schedule->start_order[turn];
        release_until(schedule->starts[request], ends, idle, ids);
        ids->offsets[request] = ids->range_count;
        if (!take_lowest(idle, schedule->requests[request].nodes, ids))
            return false;
        ids->counts[request] = (uint32_t)(ids->range_count - ids->offsets[request]);
        ends_push(ends, (End){schedule_finish(schedule, request), .turn = request});
    }
    return true;
}

int node_ids_assign(NodeIds *ids, const Schedule *schedule, Error *error)
{
    BitSet idle = {0};
    Ends ends = {0};
    bool has_room = node_ids_allocate(ids, schedule->count, schedule->machine.nodes) &&
                    ends_init(&ends, schedule_most_running(schedule)) &&
                    bitset_init(&idle, schedule->machine.nodes) &&
                    hand_out(ids, schedule, &ends, &idle);
    ends_free(&ends);
    bitset_free(&idle);
    return has_room ? 0 : FAIL_MEMORY(error);
}
