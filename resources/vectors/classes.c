#include "resources/vectors/classes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Whether the machine's free cores say too little of what its jobs could get. */
static bool looks_at_nodes(const Pools *pools, const Class *jobs)
{
    return pools->grain == GRAIN_NODES || pools->layout || pools->floats || jobs->takes_whole ||
           jobs->locked.count;
}

bool classes_init(Classes *classes, const Pools *pools, size_t requests)
{
    *classes = (Classes){pools,
                         calloc(requests + 1, sizeof(uint8_t)),
                         malloc(MOST_CLASSES * sizeof(Class)),
                         .count = 1,
                         .reaches = calloc(pools->first_counter, sizeof(Reaches)),
                         .least = calloc(pools->counter_count, sizeof(int64_t))};
    if (classes->items)
        classes->items[0] = (Class){0};
    return classes->items && classes->of_request && classes->reaches && classes->least;
}

void classes_free(Classes *classes)
{
    for (size_t i = 0; classes->reaches && i < classes->pools->first_counter; i++)
        free(classes->reaches[i].items);
    free(classes->reaches);
    free(classes->least);
    free(classes->items);
    free(classes->of_request);
    *classes = (Classes){0};
}

/* The number of those that so much can satisfy. */
static size_t count_within(const Reaches *reaches, int64_t amount)
{
    size_t at = 0;
    for (size_t left = reaches->count + 1; left > 1; left -= left / 2)
        at += reaches->items[at + left / 2 - 1].need <= amount ? left / 2 : 0;
    return at;
}

static int32_t widest_within(const Reaches *reaches, int64_t amount)
{
    size_t count = count_within(reaches, amount);
    return count ? reaches->items[count - 1].nodes : 0;
}

static bool note_reach(Reaches *reaches, Reach reach)
{
    if (widest_within(reaches, reach.need) >= reach.nodes)
        return true;
    if (!ARRAY_RESERVE(reaches->items, reaches->capacity, reaches->count + 1))
        return false;
    size_t at = count_within(reaches, reach.need - 1);
    size_t outdone = at;
    while (outdone < reaches->count && reaches->items[outdone].nodes <= reach.nodes)
        outdone++;
    memmove(reaches->items + at + 1, reaches->items + outdone,
            (reaches->count - outdone) * sizeof reach);
    reaches->count = at + 1 + reaches->count - outdone;
    reaches->items[at] = reach;
    return true;
}

static bool need_the_same(NodeLicences a, NodeLicences b)
{
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof(Share)));
}

static uint8_t class_for(Classes *classes, Class wanted)
{
    for (size_t class_id = 0; class_id < classes->count; class_id++)
        if (classes->items[class_id].needs == wanted.needs &&
            classes->items[class_id].takes_whole == wanted.takes_whole &&
            need_the_same(classes->items[class_id].locked, wanted.locked) &&
            partition_sets_are_equal(&classes->items[class_id].partitions, &wanted.partitions))
            return (uint8_t)class_id;
    if (classes->count == MOST_CLASSES)
        return 0;
    classes->items[classes->count] = wanted;
    return (uint8_t)classes->count++;
}

bool classes_assign(Classes *classes, RequestId request, const Demand *demand, int32_t nodes)
{
    Wide needs = demand->gpus ? 1 << COUNTER_GPUS : 0;
    bool is_noted =
        !needs || note_reach(&classes->reaches[COUNTER_GPUS], (Reach){demand->gpus, nodes});
    for (size_t i = 0; i < demand->licence_count; i++) {
        Share share = demand->licences[i];
        needs |= (Wide)1 << share.counter;
        is_noted &= note_reach(&classes->reaches[share.counter], (Reach){share.amount, nodes});
    }
    classes->of_request[request] =
        class_for(classes, (Class){needs, demand->partitions ? *demand->partitions : NO_PARTITIONS,
                                   demand->locked,
                                   demand->is_spread && classes->pools->grain == GRAIN_EACH_NODE});
    return is_noted;
}

/* Of a pool's nodes, where each has counters. */
static int64_t cores_left_for(const Pools *pools, const int64_t *own, const Pool *pool,
                              const Class *jobs, bool takes_parts)
{
    int64_t cores = 0;
    if (!takes_parts || !jobs->locked.count)
        return own_cores_from(own, pool->nodes, takes_parts ? 0 : pool->cores);
    for (int32_t node = pool->nodes.first; node < pool->nodes.end; node++)
        if (own[node] > 0 && own_has_licences(pools, own, node, jobs->locked))
            cores += own[node];
    return cores;
}

static int64_t cores_in_partition(const Pools *pools, const int64_t *levels, const Class *jobs,
                                  size_t partition)
{
    bool needs_gpus = jobs->needs >> COUNTER_GPUS & 1;
    bool takes_parts = !jobs->takes_whole && (partition == NO_PARTITION ||
                                              pools->layout->extents[partition].shares_nodes);
    int64_t cores = 0;
    for (size_t i = 0; i < pools->count; i++) {
        const Pool *pool = &pools->pools[i];
        if ((needs_gpus && !pool->gpus) || !pool_serves(pool, partition) ||
            !pool_has_licences(pool, jobs->locked, 1))
            continue;
        cores +=
            pools->grain == GRAIN_NODES
                ? MAX(levels[pools->first_counter + i], 0) * pool->cores
                : cores_left_for(pools, levels + pools->first_counter, pool, jobs, takes_parts);
    }
    return cores;
}

/* A reservation may take one pool whole and leave another, so the sum over the pools can be far
 * less than the fewest cores that are ever free. */
static int64_t usable_cores(const Pools *pools, const int64_t *levels, const Class *jobs)
{
    int64_t most = 0;
    if (!looks_at_nodes(pools, jobs))
        return levels[COUNTER_CORES];
    if (!pools->layout || partition_set_is_empty(jobs->partitions)) {
        most = cores_in_partition(pools, levels, jobs, NO_PARTITION);
        return pools->grain == GRAIN_NODES ? most : MIN(most, levels[COUNTER_CORES]);
    }
    EACH_PARTITION (partition, &jobs->partitions) {
        int64_t cores = cores_in_partition(pools, levels, jobs, partition);
        most = MAX(most, cores);
    }
    return most;
}

static int32_t widest_in(const Classes *classes, const Class *jobs, const int64_t *levels,
                         int32_t cores_per_node)
{
    Wide needs = jobs->needs;
    int32_t nodes = nodes_within(usable_cores(classes->pools, levels, jobs), cores_per_node);
    for (size_t counter = COUNTER_GPUS; needs >> counter; counter++)
        if (needs >> counter & 1)
            nodes = MIN(nodes, widest_within(&classes->reaches[counter], levels[counter]));
    return nodes;
}

size_t classes_gaps(Classes *classes, size_t class_id, const Availability *availability,
                    int32_t cores_per_node, Gap *gaps)
{
    const Falls *falls = &availability->falls;
    const int64_t *so_far = availability->free;
    const Pools *pools = classes->pools;
    size_t counters = looks_at_nodes(pools, &classes->items[class_id]) ? pools->counter_count
                                                                       : pools->first_counter;
    Gap *last = gaps;
    int32_t widest = widest_in(classes, &classes->items[class_id], so_far, cores_per_node);
    *last = (Gap){widest, widest, 0};
    for (size_t i = 0; i < falls->count && last->nodes; i++) {
        const int64_t *levels = falls->levels + i * pools->counter_count;
        for (size_t counter = 0; counter < counters; counter++)
            classes->least[counter] = MIN(so_far[counter], levels[counter]);
        int32_t nodes =
            widest_in(classes, &classes->items[class_id], so_far = classes->least, cores_per_node);
        if (nodes < last->nodes) {
            *last = (Gap){last->nodes, 0, falls->at[i] - availability->now};
            *++last = (Gap){nodes, nodes, 0};
        }
    }
    return (size_t)(last - gaps) + (last->nodes > 0);
}

size_t classes_gaps_of_all(const Availability *availability, int32_t cores_per_node, Gap *gaps)
{
    const Falls *falls = &availability->falls;
    int32_t nodes = nodes_within(availability->free[COUNTER_CORES], cores_per_node);
    size_t count = 0;
    for (size_t i = 0; i < falls->count; i++) {
        int32_t left =
            nodes_within(falls->levels[i * availability->counters + COUNTER_CORES], cores_per_node);
        if (left < nodes)
            gaps[count++] = (Gap){nodes, 0, falls->at[i] - availability->now};
        nodes = MIN(nodes, left);
    }
    gaps[count] = (Gap){nodes, nodes, 0};
    return count + (nodes > 0);
}
