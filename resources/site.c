#include "resources/site.h"

#include <stdlib.h>

#include "base/memory.h"
#include "resources/vectors/allocation.h"

/* A count of cores cannot promise that whole nodes will be free. */
static Grain grain_for(const SiteModel *model, const Layout *layout)
{
    for (size_t i = 0; model->shares_nodes && model->events && i < model->events->count; i++) {
        const Event *event = &model->events->items[i];
        if (event->kind == EVENT_MAINTENANCE && event->nodes &&
            event->nodes < model->cluster->nodes)
            return GRAIN_EACH_NODE;
    }
    return layout->some_share ? GRAIN_CORES : GRAIN_NODES;
}

int site_init(Site *site, SiteModel model, const Workload *workload, Error *error)
{
    const Cluster *cluster = model.cluster;
    *site = (Site){.model = model};
    if (!layout_init(&site->layout, cluster, model.shares_nodes))
        return FAIL_MEMORY(error);
    site->model.shares_nodes = site->layout.all_share;
    int32_t unit = site->model.shares_nodes ? 1 : cluster->cores_per_node;
    int64_t units = (cluster->cores - 1) / unit + 1;
    site->pools = (Pools){.grain = grain_for(&site->model, &site->layout),
                          model.choice,
                          .layout = site->layout.differ ? &site->layout : NULL,
                          .floats = model.widens};
    if (units > NODE_LIMIT)
        return FAIL(error, "a machine whose nodes are shared may have 16 million cores at most");
    site->machine = (Machine){(int32_t)units, unit, SIZE_FROM_CLUSTER};
    for (size_t i = 0; model.events && i < model.events->count; i++)
        site->maintenance_count +=
            model.events->items[i].kind == EVENT_MAINTENANCE && model.events->items[i].nodes;
    if (demands_init(&site->demands, workload, cluster, error) < 0 ||
        affiliations_init(&site->affiliations, cluster, workload, error) < 0)
        return -1;
    return pools_init(&site->pools, cluster, &site->demands) ? 0 : FAIL_MEMORY(error);
}

void site_free(Site *site)
{
    free(site->rejected);
    bulk_free(site->admitted);
    interner_free(&site->partition_sets);
    affiliations_free(&site->affiliations);
    layout_free(&site->layout);
    pools_free(&site->pools);
    demands_free(&site->demands);
    *site = (Site){0};
}

bool site_is_countable(const Site *site)
{
    const Pool *pool = site->pools.pools;
    return !site->demands.floating.count && !site->layout.differ &&
           (site->pools.grain == GRAIN_CORES ||
            (site->pools.grain == GRAIN_NODES && site->pools.count == 1 && !pool->gpus &&
             pool->memory == NO_MEMORY_LIMIT));
}

bool site_is_plain(const Site *site)
{
    const Demands *demands = &site->demands;
    return !cluster_has_rules(site->model.cluster) && !site->model.shares_nodes &&
           !site_has_outages(site) && site->pools.count == 1 && !demands->floating.count &&
           !demands->locked.count && !demands->asks_gpus && !demands->asks_memory;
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
