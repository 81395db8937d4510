#include "analysis/fit/node_use.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/words.h"
#include "workloads/node_list.h"
#include "workloads/peak.h"

typedef struct {
    Time at;
    uint32_t job;
    int32_t change; /* 1 as it starts, and -1 as it ends */
} Turn;

void node_uses_free(NodeUses *uses)
{
    names_free(&uses->names);
    free(uses->nodes);
    *uses = (NodeUses){0};
}

uint32_t recorded_partition(const Workload *workload, size_t job, const Names *partitions)
{
    Span named = span_of(workload_tag(workload, job, TAG_PARTITION));
    uint32_t partition = names_find(partitions, span_take_item(&named));
    return partition == NAME_NONE ? 0 : partition;
}

static int by_time_ends_first(const void *first, const void *second)
{
    const Turn *a = first;
    const Turn *b = second;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->change, b->change);
}

static NodeUse *node_named(NodeUses *uses, const char *name)
{
    size_t known = uses->names.count;
    uint32_t node = ARRAY_RESERVE(uses->nodes, uses->capacity, known + 1)
                        ? names_add(&uses->names, span_of(name))
                        : NAME_NONE;
    if (node == known)
        uses->nodes[node] = (NodeUse){0};
    return node == NAME_NONE ? NULL : &uses->nodes[node];
}

/* A log does not say how a job was divided among several nodes, so its share of each is not added
 * to what else ran there. */
static bool take_turn(NodeUses *uses, const Workload *workload, Turn turn, const Words *hosts,
                      uint32_t partition)
{
    int64_t count = (int64_t)hosts->count;
    int64_t cores = workload->jobs[turn.job].cores;
    int64_t gpus = workload_extra(workload, turn.job)->sizes.gpus;
    bool joins = false;
    for (size_t i = 0; i < hosts->count; i++) {
        NodeUse *node = node_named(uses, hosts->items[i]);
        if (!node)
            return false;
        joins |= node->jobs > 0;
        node->partitions[partition / 64] |= UINT64_C(1) << partition % 64;
        node->jobs += turn.change;
        node->cores += count == 1 ? turn.change * cores : 0;
        node->gpus += count == 1 ? turn.change * gpus : 0;
        node->most_cores = MAX(MAX(node->most_cores, node->cores), (cores + count - 1) / count);
        node->most_gpus = MAX(MAX(node->most_gpus, node->gpus), (gpus + count - 1) / count);
    }
    uses->partitions[partition].jobs += turn.change > 0;
    uses->partitions[partition].joined += turn.change > 0 && joins;
    return true;
}

/* Gives their number, which is 0 if a tenth of the jobs that ran have no list. */
static size_t list_turns(Turn *turns, const Workload *workload)
{
    size_t count = 0;
    size_t unlisted = 0;
    for (uint32_t job = 0; job < workload->count; job++) {
        Time start = workload_recorded_start(workload, job);
        if (workload_detail(workload, job).wait == TIME_NONE)
            continue;
        if (!*workload_tag(workload, job, TAG_NODE_LIST)) {
            unlisted++;
            continue;
        }
        turns[count++] = (Turn){start, job, 1};
        turns[count++] = (Turn){start + workload->jobs[job].runtime, job, -1};
    }
    return unlisted * 9 < count / 2 ? count : 0;
}

int node_uses_find(NodeUses *uses, const Workload *workload, const Names *partitions, Error *error)
{
    Turn *turns = malloc(2 * workload->count * sizeof *turns);
    if (!turns)
        return FAIL_MEMORY(error);
    size_t count = list_turns(turns, workload);
    int status = 0;
    qsort(turns, count, sizeof *turns, by_time_ends_first);
    for (size_t i = 0; status == 0 && i < count; i++) {
        Words hosts = {0};
        status = node_list_expand(
            &hosts, span_of(workload_tag(workload, turns[i].job, TAG_NODE_LIST)), error);
        if (status == 0 && !take_turn(uses, workload, turns[i], &hosts,
                                      recorded_partition(workload, turns[i].job, partitions)))
            status = FAIL_MEMORY(error);
        words_free(&hosts);
    }
    free(turns);
    return status;
}
