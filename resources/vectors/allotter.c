#include "resources/vectors/allotter.h"

bool allotter_init(Allotter *allotter, const Pools *pools)
{
    *allotter = (Allotter){.pools = pools};
    return pools->grain != GRAIN_EACH_NODE || placement_init(&allotter->placement, pools);
}

void allotter_free(Allotter *allotter)
{
    allocations_free(&allotter->allocations);
    placement_free(&allotter->placement);
}

static void add_piece(Allotter *allotter, Piece piece, Allocation *allocation)
{
    allocation_add_piece(&allotter->allocations, allocation, allotter->pools, piece);
}

static inline void add_nodes(Allotter *allotter, size_t pool_index, int64_t nodes,
                             Allocation *allocation)
{
    const Pools *pools = allotter->pools;
    allocation->shares[COUNTER_CORES].amount += nodes * pools->pools[pool_index].cores;
    allocation->shares[COUNTER_GPUS].amount += nodes * pools->pools[pool_index].gpus;
    if (pools->grain == GRAIN_NODES)
        allocation_add(&allotter->allocations, allocation, pools->first_counter + pool_index,
                       nodes);
}

/* Without its cores a shared node gives nothing, so the rest need not be taken. */
void allot_whole_nodes(Allotter *allotter, const Pool *pool, NodeRange nodes,
                       Allocation *allocation)
{
    add_nodes(allotter, (size_t)(pool - allotter->pools->pools), range_size(nodes), allocation);
    if (allotter->pools->grain == GRAIN_EACH_NODE)
        add_piece(allotter, (Piece){nodes, .cores = pool->cores}, allocation);
}

static int64_t parts_to_cover(int64_t whole, int64_t part)
{
    return whole <= part ? whole > 0 : (whole - 1) / part + 1;
}

/* What allot_from_pools comes to for most jobs. Their cores are few enough for a short division. */
static bool allot_cores_from_pools(Allotter *allotter, uint32_t cores, const int64_t *levels,
                                   Allocation *allocation)
{
    const Pools *pools = allotter->pools;
    for (const size_t *pool = pools->by_preference; pool < pools->by_preference + pools->count;
         pool++) {
        int64_t free_nodes = levels[pools->first_counter + *pool];
        uint32_t size = (uint32_t)pools->pools[*pool].cores;
        if (free_nodes * size >= cores) {
            add_nodes(allotter, *pool, (cores - 1) / size + 1, allocation);
            return true;
        }
        if (free_nodes > 0) {
            add_nodes(allotter, *pool, free_nodes, allocation);
            cores -= (uint32_t)free_nodes * size;
        }
    }
    return false;
}

/* Where each node has counters: so many of a pool's idle nodes at most. Gives their number. */
static int64_t add_idle_nodes(Allotter *allotter, const Pool *pool, int64_t most,
                              const int64_t *levels, Allocation *allocation)
{
    const int64_t *own = levels + allotter->pools->first_counter;
    int64_t taken = 0;
    for (int32_t node = pool->nodes.first, end; node < pool->nodes.end && taken < most;
         node = end) {
        bool is_idle = own[node] >= pool->cores;
        end = own_run_end(own, node,
                          is_idle ? (int32_t)MIN(node + most - taken, pool->nodes.end)
                                  : pool->nodes.end);
        if (is_idle) {
            allot_whole_nodes(allotter, pool, (NodeRange){node, end}, allocation);
            taken += end - node;
        }
    }
    return taken;
}

/* Takes from each pool in turn until the cores, the ranks' memory and the GPUs are all covered. */
static bool allot_from_pools(Allotter *allotter, const Demand *demand, size_t partition,
                             const int64_t *levels, Allocation *allocation)
{
    const Pools *pools = allotter->pools;
    bool by_pool = pools->grain == GRAIN_NODES;
    int64_t cores = demand->cores;
    int64_t ranks =
        demand->memory || demand->threads ? demand->ranks : 0; /* else the cores cover them */
    int64_t gpus = demand->gpus;
    for (size_t i = 0; i < pools->count; i++) {
        size_t index = pools->by_preference[i];
        const Pool *pool = &pools->pools[index];
        int64_t most = by_pool ? levels[pools->first_counter + index] : range_size(pool->nodes);
        int64_t holds = demand_ranks_in(demand, pool->cores, pool->memory);
        if (most <= 0 || !holds || (demand->gpus && !pool->gpus) || !pool_serves(pool, partition) ||
            !pool_has_licences(pool, demand->locked, 1))
            continue;
        int64_t needs[] = {parts_to_cover(cores, pool->cores), parts_to_cover(ranks, holds),
                           parts_to_cover(gpus, pool->gpus)};
        int64_t nodes = MIN(most, MAX(needs[0], MAX(needs[1], needs[2])));
        if (by_pool)
            add_nodes(allotter, index, nodes, allocation);
        else
            nodes = add_idle_nodes(allotter, pool, nodes, levels, allocation);
        cores -= nodes * pool->cores;
        ranks -= nodes * holds;
        gpus -= nodes * pool->gpus;
        if (cores <= 0 && ranks <= 0 && gpus <= 0)
            return true;
    }
    return false;
}

/* Floating reservations show only in the count, which nodes larger than usual may overdraw. */
static bool allot_amid_sharers(Allotter *allotter, const Demand *demand, size_t partition,
                               const int64_t *levels, Allocation *allocation)
{
    allocation->asks_only_cores = false;
    allocation->claim = CLAIM_WHOLE_NODES;
    return allot_from_pools(allotter, demand, partition, levels, allocation) &&
           (!allotter->pools->floats || allocation_cores(allocation) <= levels[COUNTER_CORES]);
}

bool allot_named_cores(Allotter *allotter, const Demand *demand, size_t partition,
                       const int64_t *levels, Allocation *allocation)
{
    Placement *placement = &allotter->placement;
    if (!placement_find(placement, demand, partition, levels + allotter->pools->first_counter))
        return false;
    for (size_t i = 0; i < placement->piece_count; i++)
        add_piece(allotter, placement->pieces[i], allocation);
    allocation->locked = demand->locked;
    allocation->claim = CLAIM_NAMED_CORES;
    return true;
}

static bool allot_in(Allotter *allotter, const Demand *demand, size_t partition,
                     const int64_t *levels, Allocation *allocation)
{
    const Pools *pools = allotter->pools;
    allocation_clear(allocation);
    allocation->cores_asked = (int32_t)MIN(demand->cores, INT32_MAX);
    allocation->asks_only_cores =
        demand_is_for_cores(demand) && !demand->licence_count && !demand->partitions;
    allocation->partition = (uint16_t)partition;
    for (size_t i = 0; i < demand->licence_count; i++)
        allocation_add(&allotter->allocations, allocation, demand->licences[i].counter,
                       demand->licences[i].amount);
    if (pools->grain == GRAIN_NODES && partition == NO_PARTITION && demand_is_for_cores(demand) &&
        demand->cores <= INT32_MAX)
        return allot_cores_from_pools(allotter, (uint32_t)demand->cores, levels, allocation);
    if (pools->grain == GRAIN_NODES ||
        (partition != NO_PARTITION && !pools->layout->extents[partition].shares_nodes))
        return allot_from_pools(allotter, demand, partition, levels, allocation);
    if (demand->is_spread)
        return allot_amid_sharers(allotter, demand, partition, levels, allocation);
    allocation->shares[COUNTER_CORES].amount = demand->cores;
    allocation->shares[COUNTER_GPUS].amount = demand->gpus;
    allocation->claim = CLAIM_FLOATING_CORES;
    return pools->grain == GRAIN_CORES || demand->floats ||
           allot_named_cores(allotter, demand, partition, levels, allocation);
}

bool allot(Allotter *allotter, const Demand *demand, const int64_t *levels, Allocation *allocation)
{
    const Layout *layout = allotter->pools->layout;
    if (!demand_may_fit(demand, levels))
        return false;
    if (!demand->partitions)
        return allot_in(allotter, demand, NO_PARTITION, levels, allocation);
    for (size_t i = 0; i < layout->count; i++)
        if (partition_set_has(demand->partitions, layout->by_tier[i]) &&
            allot_in(allotter, demand, layout->by_tier[i], levels, allocation))
            return true;
    return false;
}
