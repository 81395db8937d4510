#include "resources/site.h"

#include <stdlib.h>

#include "resources/vectors/allotter.h"

/* A count of cores cannot promise that whole nodes will be free. */
static Grain grain_for(const SiteModel *model)
{
    for (size_t i = 0; model->shares_nodes && model->events && i < model->events->count; i++) {
        const Event *event = &model->events->items[i];
        if (event->kind == EVENT_MAINTENANCE && event->nodes &&
            event->nodes < model->cluster->nodes)
            return GRAIN_EACH_NODE;
    }
    return model->shares_nodes ? GRAIN_CORES : GRAIN_NODES;
}

/* False when memory ran out. */
static bool find_rejected(Site *site)
{
    const int64_t *capacity = site->pools.capacity;
    size_t count = site->demands.workload->count;
    Allotter allotter;
    Allocation *scratch =
        allotter_init(&allotter, &site->pools) ? allocations_take(&allotter.allocations) : NULL;
    bool has_room = scratch && (site->rejected = malloc(count + 1));
    for (size_t job = 0; has_room && job < count; job++) {
        Demand demand = demand_of(&site->demands, job);
        site->rejected[job] =
            !demand_may_fit(&demand, capacity) ||
            ((demand.memory || demand.gpus) && !allot(&allotter, &demand, capacity, scratch));
    }
    allotter_free(&allotter);
    return has_room;
}

int site_init(Site *site, SiteModel model, const Workload *workload, Error *error)
{
    const Cluster *cluster = model.cluster;
    int32_t unit = model.shares_nodes ? 1 : cluster->cores_per_node;
    int64_t units = (cluster->cores - 1) / unit + 1;
    *site = (Site){model, .pools = {.grain = grain_for(&model), model.choice}};
    if (units > NODE_LIMIT)
        return FAIL(error, "a machine whose nodes are shared may have 16 million cores at most");
    site->machine = (Machine){(int32_t)units, unit, SIZE_FROM_CLUSTER};
    for (size_t i = 0; model.events && i < model.events->count; i++)
        site->maintenance_count +=
            model.events->items[i].kind == EVENT_MAINTENANCE && model.events->items[i].nodes;
    if (demands_init(&site->demands, workload, cluster, error) < 0)
        return -1;
    return pools_init(&site->pools, cluster, &site->demands) && find_rejected(site)
               ? 0
               : FAIL_MEMORY(error);
}

void site_free(Site *site)
{
    free(site->rejected);
    pools_free(&site->pools);
    demands_free(&site->demands);
    *site = (Site){0};
}

bool site_is_countable(const Site *site)
{
    const Pool *pool = site->pools.pools;
    return !site->demands.count && (site->pools.grain == GRAIN_CORES ||
                                    (site->pools.grain == GRAIN_NODES && site->pools.count == 1 &&
                                     !pool->gpus && pool->memory == NO_MEMORY_LIMIT));
}

bool site_is_plain(const Site *site)
{
    const Demands *demands = &site->demands;
    return !site->model.shares_nodes && !site_has_outages(site) && site->pools.count == 1 &&
           !demands->count && !demands->asks_gpus && !demands->asks_memory;
}

int32_t site_whole_nodes(const Site *site, const Booking *booking)
{
    const Allocation *allocation = booking->allocation;
    int64_t nodes = 0;
    if (!allocation || site->pools.grain != GRAIN_NODES)
        return booking->nodes;
    for (size_t i = COUNTER_FIRST_LICENCE; i < allocation->count; i++)
        if (allocation->shares[i].counter >= site->pools.first_counter)
            nodes += allocation->shares[i].amount;
    return (int32_t)nodes;
}

void site_add_rejection(Text *out, const Site *site, size_t job)
{
    Demand demand = demand_of(&site->demands, job);
    const int64_t *capacity = site->pools.capacity;
    for (size_t i = 0; i < demand.licence_count; i++) {
        Share need = demand.licences[i];
        if (need.amount <= capacity[need.counter])
            continue;
        const char *name =
            site->model.cluster->licence_names.spellings[need.counter - COUNTER_FIRST_LICENCE];
        text_format(out, "needs %lld of the licence '%s', and there are %lld",
                    (long long)need.amount, span_excerpt(span_of(name)).text,
                    (long long)capacity[need.counter]);
        return;
    }
    if (demand.cores > capacity[COUNTER_CORES])
        text_format(out, "needs %d cores, and there are %lld", demand.ranks,
                    (long long)capacity[COUNTER_CORES]);
    else if (demand.gpus > capacity[COUNTER_GPUS])
        text_format(out, "needs %d GPU%s, and there are %lld", demand.gpus, plural(demand.gpus),
                    (long long)capacity[COUNTER_GPUS]);
    else
        text_format(out, "needs %d core%s with %d GPU%s and %g GiB, which no nodes offer together",
                    demand.ranks, plural(demand.ranks), demand.gpus, plural(demand.gpus),
                    (double)demand.memory / (1 << 30));
}

bool site_may_spread(const Site *site, size_t job)
{
    Demand demand = demand_of(&site->demands, job);
    int32_t on_a_node =
        (demand.ranks - 1) / nodes_needed(demand.ranks, site->machine.cores_per_node) + 1;
    for (const Pool *pool = site->pools.pools;
         demand.memory && pool < site->pools.pools + site->pools.count; pool++)
        if (demand_ranks_in(&demand, pool->cores, pool->memory) < MIN(on_a_node, pool->cores))
            return false;
    return !demand.gpus;
}
