#include "resources/resources.h"

bool resources_init(Resources *resources, ResourceSettings settings)
{
    const Site *site = settings.site;
    size_t count = settings.request_count;
    /* Overlapping maintenance is cut into stretches, at most two for each event. */
    size_t maintenance = site ? 2 * site->maintenance_count : 0;
    size_t ahead = MIN(settings.most_reservations, count) + maintenance;
    size_t held = count + (site && site_has_outages(site) ? (size_t)site->model.cluster->nodes : 0);
    bool is_alone = settings.most_reservations <= 1 && !maintenance;
    *resources = (Resources){.cores_per_node = settings.machine.cores_per_node};
    /* On halves a node has a second job, whose end and whose partner's reservation show too. */
    size_t most_held = MIN(held, (size_t)settings.machine.nodes);
    size_t second = settings.has_halves ? most_held + 1 : 0;
    if (!site || site_is_countable(site))
        return counts_init(&resources->counts, settings.machine.nodes, most_held + second,
                           ahead + second, !is_alone);
    Ahead kind = is_alone && !settings.has_halves ? AHEAD_ONE : AHEAD_SOME;
    resources->vectors = vectors_create((VectorSettings){
        &site->pools, &site->demands, settings.requests, count, held + ahead,
        settings.machine.cores_per_node, settings.reserves_every_job ? AHEAD_EVERY_JOB : kind});
    return resources->vectors;
}

void resources_free(Resources *resources)
{
    counts_free(&resources->counts);
    vectors_destroy(resources->vectors);
    resources->vectors = NULL;
}

bool resources_amend(Resources *resources, Booking *booking, int32_t nodes, Time until)
{
    if (resources->vectors)
        return vectors_widen(resources->vectors, booking, nodes, until);
    if (nodes - booking->nodes > resources->counts.free_nodes)
        return false;
    counts_hold(&resources->counts, booking, -1);
    booking->nodes = nodes;
    booking->until = until;
    counts_hold(&resources->counts, booking, 1);
    return true;
}

void resources_book(Resources *resources, const Booking *booking)
{
    if (resources->vectors)
        vectors_book(resources->vectors, booking);
    else
        counts_book(&resources->counts, booking, 1);
}

Time resources_slack(Resources *resources, int32_t nodes)
{
    return resources->vectors ? vectors_slack(resources->vectors, nodes)
                              : counts_slack(&resources->counts, nodes);
}

void resources_confine_slack(Resources *resources, size_t partition)
{
    if (resources->vectors)
        resources->vectors->slack_partition =
            partition == NO_PARTITION ? NO_PARTITIONS : partition_set_of(partition);
}

Shadow resources_earliest(Resources *resources, const Booking *wanted)
{
    Time length = wanted->until - wanted->from;
    Shadow found = {0};
    if (!resources->vectors)
        return counts_earliest(&resources->counts, wanted->nodes, length);
    found.shadow = vectors_earliest(resources->vectors, wanted->request, length, &found.spare);
    return found;
}

const char *resources_obstacle(Resources *resources, RequestId request)
{
    return resources->vectors ? vectors_obstacle(resources->vectors, request) : NULL;
}

bool resources_add_nodes(Resources *resources, Booking *booking, const Pool *pool, NodeRange nodes)
{
    if (!resources->vectors) {
        booking->nodes += range_size(nodes) * (pool->cores / resources->cores_per_node);
        return true;
    }
    Allotter *allotter = &resources->vectors->allotter;
    if (!booking->allocation && !(booking->allocation = allocations_take(&allotter->allocations)))
        return false;
    allot_whole_nodes(allotter, pool, nodes, booking->allocation);
    return true;
}

/* The counters of the whole machine are left alone, since there the busy nodes would count twice.
 */
bool resources_withhold(Resources *resources, Booking *booking, size_t partition)
{
    const Pools *pools = resources->vectors->settings.pools;
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        if (pool_serves(pool, partition) &&
            !resources_add_nodes(resources, booking, pool, pool->nodes))
            return false;
    if (!booking->allocation)
        return false;
    booking->allocation->shares[COUNTER_CORES].amount = 0;
    booking->allocation->shares[COUNTER_GPUS].amount = 0;
    vectors_book(resources->vectors, booking);
    return true;
}

bool resources_lack_licence(const Resources *resources, RequestId request)
{
    const Vectors *vectors = resources->vectors;
    const Demands *demands = vectors->settings.demands;
    if (!demands->floating.count)
        return false;
    Demand demand = demand_of(demands, vectors->settings.requests[request].job);
    demand.cores = demand.gpus = 0;
    return !demand_may_fit(&demand, vectors->availability.free);
}

bool resources_copy(Resources *resources, Booking *booking)
{
    const Allocation *original = booking->allocation;
    if (!original)
        return true;
    Allocations *allocations = &resources->vectors->allotter.allocations;
    if (!(booking->allocation = allocations_take(allocations)))
        return false;
    allocation_merge(allocations, booking->allocation, original);
    booking->allocation->partition = original->partition;
    return true;
}
