#include "resources/cluster/pools.h"

#include <stdlib.h>
#include <string.h>

static const int32_t *note_licences(Pools *pools, const Cluster *cluster, const Demands *demands,
                                    size_t group)
{
    int32_t *counts = pools->licences + group * pools->locked_kinds;
    for (size_t kind = 0; kind < pools->locked_kinds; kind++)
        counts[kind] = cluster->licences[demands->locked_kinds[kind]].on_a_node[group];
    return counts;
}

static void merge_groups(Pools *pools, const Cluster *cluster, const Demands *demands)
{
    int32_t first = 0;
    for (const NodeGroup *group = cluster->groups; group < cluster->groups + cluster->group_count;
         group++) {
        size_t index = (size_t)(group - cluster->groups);
        Pool pool = {{first, first + group->count},
                     group->cores,
                     demands->asks_gpus ? group->gpus : 0,
                     demands->asks_memory && group->memory ? group->memory : NO_MEMORY_LIMIT,
                     partitions_of_group(cluster, index),
                     note_licences(pools, cluster, demands, index)};
        Pool *last = &pools->pools[MAX(pools->count, 1) - 1];
        first = pool.nodes.end;
        if (pools->count && last->cores == pool.cores && last->gpus == pool.gpus &&
            last->memory == pool.memory &&
            partition_sets_are_equal(&last->partitions, &pool.partitions) &&
            !memcmp(last->licences, pool.licences, pools->locked_kinds * sizeof(int32_t)))
            last->nodes.end = pool.nodes.end;
        else
            pools->pools[pools->count++] = pool;
    }
}

/* Nodes with GPUs are kept for last. */
static void rank_pools(Pools *pools)
{
    size_t ranked = 0;
    for (int with_gpus = 0; with_gpus < 2; with_gpus++)
        for (size_t i = 0; i < pools->count; i++)
            if ((pools->pools[i].gpus > 0) == with_gpus)
                pools->by_preference[ranked++] = i;
}

static void fill_nodes(Pools *pools, const Pool *pool)
{
    const int64_t amounts[OWN_KINDS] = {pool->cores, pool->gpus, pool->memory};
    for (size_t kind = 0; kind < (pools->row ? OWN_KINDS : 1); kind++)
        for (int32_t node = pool->nodes.first; node < pool->nodes.end; node++)
            pools->capacity[pools->first_counter + kind * pools->row + (size_t)node] =
                amounts[kind];
    for (size_t kind = 0; kind < pools->locked_kinds; kind++)
        for (int32_t node = pool->nodes.first; node < pool->nodes.end; node++)
            pools->capacity[pools->first_counter + own_licence_row(pools, kind) + (size_t)node] =
                pool->licences[kind];
}

static void fill_capacity(Pools *pools, const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->licence_names.count; i++)
        pools->capacity[COUNTER_FIRST_LICENCE + i] = cluster->licences[i].count;
    for (size_t i = 0; i < pools->count; i++) {
        const Pool *pool = &pools->pools[i];
        int64_t count = pool->nodes.end - pool->nodes.first;
        pools->capacity[COUNTER_CORES] += count * pool->cores;
        pools->capacity[COUNTER_GPUS] += count * pool->gpus;
        if (pools->grain == GRAIN_NODES)
            pools->capacity[pools->first_counter + i] = count;
        else if (pools->grain == GRAIN_EACH_NODE)
            fill_nodes(pools, pool);
    }
}

static bool needs_each_node(const Pools *pools)
{
    for (size_t i = 0; i < pools->count; i++)
        if (pools->pools[i].gpus || pools->pools[i].memory != NO_MEMORY_LIMIT)
            return true;
    return false;
}

bool pools_init(Pools *pools, const Cluster *cluster, const Demands *demands)
{
    pools->locked_kinds = demands->locked_kind_count;
    if (!(pools->pools = calloc(cluster->group_count, sizeof(Pool))) ||
        !(pools->licences =
              calloc(cluster->group_count * pools->locked_kinds + 1, sizeof(int32_t))) ||
        !(pools->by_preference = calloc(cluster->group_count, sizeof(size_t))))
        return false;
    merge_groups(pools, cluster, demands);
    rank_pools(pools);
    bool cores_differ =
        pools->layout || needs_each_node(pools) || demands->most_threads || pools->locked_kinds;
    pools->floats &= pools->grain == GRAIN_CORES && !cores_differ;
    if (pools->grain == GRAIN_CORES && (cores_differ || pools->floats))
        pools->grain = GRAIN_EACH_NODE;
    pools->row = needs_each_node(pools) ? (size_t)cluster->nodes : 0;
    const size_t own[] = {[GRAIN_NODES] = pools->count,
                          [GRAIN_EACH_NODE] = own_licence_row(pools, pools->locked_kinds)};
    pools->first_counter = COUNTER_FIRST_LICENCE + cluster->licence_names.count;
    pools->counter_count = pools->first_counter + own[pools->grain];
    if (!(pools->capacity = calloc(pools->counter_count, sizeof(int64_t))))
        return false;
    fill_capacity(pools, cluster);
    return true;
}

void pools_free(Pools *pools)
{
    free(pools->pools);
    free(pools->by_preference);
    free(pools->licences);
    free(pools->capacity);
    *pools = (Pools){0};
}

const Pool *pool_of_node(const Pools *pools, int32_t node)
{
    const Pool *pool = pools->pools;
    while (node >= pool->nodes.end)
        pool++;
    return pool;
}
