#include "resources/vectors/placement.h"

#include <stdlib.h>

struct NodeOffer {
    double rank; /* the lowest goes first, and ties by node */
    int32_t node;
    int32_t ranks, gpus; /* that it has room for */
};

bool placement_init(Placement *placement, const Pools *pools)
{
    size_t nodes = (size_t)pools_node_count(pools);
    *placement = (Placement){pools, malloc(nodes * sizeof(Piece)), 0,
                             malloc(nodes * sizeof(NodeOffer)), malloc(nodes * sizeof(NodeRun))};
    return placement->candidates && placement->pieces && placement->runs;
}

void placement_free(Placement *placement)
{
    free(placement->pieces);
    free(placement->candidates);
    free(placement->runs);
    *placement = (Placement){0};
}

static double rank_of(NodeChoice choice, const Pool *pool, int64_t free_cores, int64_t ranks)
{
    if (choice == PLACE_LEAST_UTILIZED)
        return -(double)free_cores / pool->cores;
    return choice == PLACE_BEST_FIT ? -(double)ranks : 0;
}

/* In a partition, a job that asks for one node is not split, unless no node there could hold it. */
static bool stays_whole(const Pools *pools, const Demand *demand, size_t partition)
{
    for (const Pool *pool = pools->pools;
         demand->asks_one_node && partition != NO_PARTITION && pool < pools->pools + pools->count;
         pool++)
        if (pool_serves(pool, partition) && pool->gpus >= demand->gpus &&
            pool_has_licences(pool, demand->locked, 1) &&
            demand_ranks_in(demand, pool->cores, pool->memory) >= demand->ranks)
            return true;
    return false;
}

static bool may_use(const Pool *pool, const Demand *demand, size_t partition)
{
    return (pool->gpus || !demand->gpus) && pool_serves(pool, partition) &&
           pool_has_licences(pool, demand->locked, 1);
}

/* Gives their number, or 0 if together they are too small. */
static size_t list_candidates(Placement *placement, const Demand *demand, size_t partition,
                              const int64_t *levels)
{
    const Pools *pools = placement->pools;
    size_t count = 0;
    int64_t ranks = 0;
    bool is_whole = stays_whole(pools, demand, partition);
    bool takes_the_first = pools->choice == PLACE_FIRST_FIT && !demand->gpus;
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        for (int32_t node = pool->nodes.first,
                     end = may_use(pool, demand, partition) ? pool->nodes.end : node;
             node < end; node++) {
            int64_t gpus = own_gpus(pools, levels, node);
            int64_t room = demand_ranks_in(demand, levels[node], own_memory(pools, levels, node));
            if (!room || !own_has_licences(pools, levels, node, demand->locked) ||
                (is_whole && (room < demand->ranks || gpus < demand->gpus)))
                continue;
            placement->candidates[count++] =
                (NodeOffer){rank_of(pools->choice, pool, levels[node], room), node, (int32_t)room,
                            (int32_t)MAX(gpus, 0)};
            if ((ranks += room) >= demand->ranks && takes_the_first)
                return count;
        }
    return ranks >= demand->ranks ? count : 0;
}

static bool is_ahead(const NodeOffer *a, const NodeOffer *b)
{
    return a->rank < b->rank || (a->rank == b->rank && a->node < b->node);
}

static int by_rank(const void *first, const void *second)
{
    return is_ahead(first, second) ? -1 : 1;
}

static void move_to_front(NodeOffer *candidates, size_t index)
{
    NodeOffer moved = candidates[index];
    for (; index; index--)
        candidates[index] = candidates[index - 1];
    *candidates = moved;
}

/* The smallest that holds all that is left of the job, or `count`. */
static size_t tightest(const NodeOffer *candidates, size_t count, int32_t ranks, int32_t gpus)
{
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (candidates[i].ranks >= ranks && candidates[i].gpus >= gpus &&
            (best == count || candidates[i].ranks < candidates[best].ranks))
            best = i;
    return best;
}

/* Most jobs fit on the first node, and need no sorting. */
static void put_in_order(const Placement *placement, const Demand *demand, size_t count)
{
    NodeOffer *candidates = placement->candidates;
    size_t first = 0;
    if (placement->pools->choice == PLACE_BEST_FIT)
        first = tightest(candidates, count, demand->ranks, demand->gpus);
    for (size_t i = 1; placement->pools->choice == PLACE_LEAST_UTILIZED && i < count; i++)
        first = is_ahead(&candidates[i], &candidates[first]) ? i : first;
    if (first < count && candidates[first].ranks >= demand->ranks &&
        candidates[first].gpus >= demand->gpus)
        move_to_front(candidates, first);
    else if (placement->pools->choice != PLACE_FIRST_FIT)
        qsort(candidates, count, sizeof *candidates, by_rank);
}

/* Each node that gives GPUs takes a rank, so one with too few is passed over. The nodes that are
 * taken move to the front. Gives the ranks left, or -1. */
static int32_t take_gpus(Placement *placement, const Demand *demand, size_t count)
{
    int32_t ranks = demand->ranks;
    int32_t gpus = demand->gpus;
    int32_t threads = MAX(demand->threads, 1);
    for (size_t i = 0; gpus && i < count; i++) {
        NodeOffer node = placement->candidates[i];
        if ((int64_t)node.gpus * (ranks / threads) < gpus)
            continue;
        move_to_front(placement->candidates + placement->piece_count, i - placement->piece_count);
        placement->pieces[placement->piece_count++] =
            (Piece){{node.node, node.node + 1}, threads, MIN(node.gpus, gpus), 0};
        gpus -= MIN(node.gpus, gpus);
        ranks -= threads;
    }
    return gpus ? -1 : ranks;
}

static void take_cores(Placement *placement, int32_t ranks, size_t count)
{
    for (size_t i = 0; ranks; i++) {
        NodeOffer *node = &placement->candidates[i];
        if (i == placement->piece_count) {
            if (placement->pools->choice == PLACE_BEST_FIT && node->ranks > ranks && i)
                move_to_front(node, tightest(node, count - i, ranks, 0));
            placement->pieces[placement->piece_count++] =
                (Piece){.nodes = {node->node, node->node + 1}};
        }
        int32_t more = MIN(ranks, node->ranks - placement->pieces[i].cores);
        placement->pieces[i].cores += more;
        ranks -= more;
    }
}

bool placement_find(Placement *placement, const Demand *demand, size_t partition,
                    const int64_t *node_levels)
{
    const Pools *pools = placement->pools;
    if (demand->ranks && demand_is_for_cores(demand) && !stays_whole(pools, demand, partition))
        return (placement->piece_count =
                    runs_place((NodeRuns){pools, partition, node_levels, placement->runs},
                               demand->ranks, placement->pieces));
    size_t count = list_candidates(placement, demand, partition, node_levels);
    placement->piece_count = 0;
    if (!count)
        return false;
    put_in_order(placement, demand, count);
    int32_t ranks = take_gpus(placement, demand, count);
    if (ranks < 0)
        return false;
    take_cores(placement, ranks, count);
    for (Piece *piece = placement->pieces;
         demand->memory && piece < placement->pieces + placement->piece_count; piece++)
        piece->memory = (int64_t)(((Wide)demand->memory * piece->cores - 1) / demand->ranks + 1);
    return true;
}
