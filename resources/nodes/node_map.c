#include "resources/nodes/node_map.h"

#include "base/memory.h"
#include "resources/vectors/allocation.h"

bool node_map_init(NodeMap *map, const Pools *pools)
{
    *map = (NodeMap){.pools = pools};
    if (!bitset_init(&map->idle, pools_node_count(pools)))
        return false;
    bitset_add(&map->idle, 0, map->idle.size);
    return pools->grain == GRAIN_NODES || partial_nodes_init(&map->partial, pools);
}

void node_map_free(NodeMap *map)
{
    bitset_free(&map->idle);
    partial_nodes_free(&map->partial);
}

static void change_use(NodeMap *map, const Pool *pool, Piece piece, int32_t sign)
{
    for (int32_t node = piece.nodes.first; node < piece.nodes.end; node++) {
        int32_t used = map->partial.used[node] + sign * piece.cores;
        partial_nodes_set(&map->partial, pool, node, used);
        (used ? bitset_remove : bitset_add)(&map->idle, node, node + 1);
    }
}

/* Nodes that are taken whole only leave the set of the idle, a word at a time. */
void node_map_take(NodeMap *map, Piece piece)
{
    const Pool *pool = map->partial.used ? pool_of_node(map->pools, piece.nodes.first) : NULL;
    if (pool && piece.cores < pool->cores)
        change_use(map, pool, piece, 1);
    else
        bitset_remove(&map->idle, piece.nodes.first, piece.nodes.end);
}

void node_map_give_back(NodeMap *map, Piece piece)
{
    const Pool *pool = map->partial.used ? pool_of_node(map->pools, piece.nodes.first) : NULL;
    if (pool && piece.cores < pool->cores)
        change_use(map, pool, piece, -1);
    else
        bitset_add(&map->idle, piece.nodes.first, piece.nodes.end);
}

static inline bool add_piece(NodeMap *map, Piece piece, Pieces *pieces)
{
    if (!ARRAY_RESERVE(pieces->items, pieces->room, pieces->count + 1))
        return false;
    pieces->items[pieces->count++] = piece;
    node_map_take(map, piece);
    return true;
}

/* The idle nodes from one on that are adjacent and of its pool, so many at most. */
static NodeRange idle_run(const NodeMap *map, const Pool *pool, int32_t first, int32_t most)
{
    return (NodeRange){first,
                       bitset_run_end(&map->idle, first, MIN(first + most, pool->nodes.end))};
}

static bool give_lowest_nodes(NodeMap *map, const Pool *pool, int32_t count, Pieces *pieces)
{
    for (NodeRange run = {0, pool->nodes.first}; count; count -= range_size(run)) {
        run = idle_run(map, pool, bitset_next(&map->idle, run.end), count);
        if (!add_piece(map, (Piece){run, pool->cores, pool->gpus, pool->memory}, pieces))
            return false;
    }
    return true;
}

static Vacancy first_idle(const NodeMap *map, const Pool *pool)
{
    int32_t node = bitset_next(&map->idle, pool->nodes.first);
    return node < pool->nodes.end ? (Vacancy){node, pool->cores} : (Vacancy){INT32_MAX, 0};
}

/* One that holds the cores beats one that does not. Then the tighter or else the roomier wins, and
 * then the lower. */
static Vacancy better_fit(Vacancy a, Vacancy b, int32_t cores)
{
    if (a.free_cores == b.free_cores)
        return a.node < b.node ? a : b;
    bool both_hold = MIN(a.free_cores, b.free_cores) >= cores;
    return (a.free_cores < b.free_cores) == both_hold ? a : b;
}

static Vacancy best_fit(const NodeMap *map, int32_t cores)
{
    const Pools *pools = map->pools;
    Vacancy best = partial_nodes_tightest(&map->partial, cores);
    if (!best.free_cores)
        best = partial_nodes_roomiest(&map->partial);
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++)
        best = better_fit(best, first_idle(map, pool), cores);
    return best;
}

/* The node from which a job takes its next cores. */
static Vacancy next_vacancy(const NodeMap *map, int32_t cores)
{
    if (map->pools->choice == PLACE_BEST_FIT)
        return best_fit(map, cores);
    int32_t idle = bitset_next(&map->idle, 0);
    bool has_idle = idle < map->idle.size;
    if (!has_idle || map->pools->choice == PLACE_FIRST_FIT) {
        Vacancy partial = partial_nodes_first(&map->partial);
        if (!has_idle || partial.node < idle)
            return partial;
    }
    return (Vacancy){idle, pool_of_node(map->pools, idle)->cores};
}

/* While a job needs a whole node or more, each placement that chose an idle node would choose the
 * idle one beside it next. So such nodes are taken a run at a time. */
static bool give_any_cores(NodeMap *map, int32_t cores, Pieces *pieces)
{
    while (cores) {
        Vacancy next = next_vacancy(map, cores);
        const Pool *pool = pool_of_node(map->pools, next.node);
        Piece piece = {{next.node, next.node + 1}, MIN(cores, next.free_cores), 0, 0};
        if (piece.cores == pool->cores)
            piece.nodes = idle_run(map, pool, next.node, cores / pool->cores);
        cores -= piece.cores * range_size(piece.nodes);
        if (!add_piece(map, piece, pieces))
            return false;
    }
    return true;
}

static bool goes_on(const Pools *pools, const Piece *piece, const Piece *next)
{
    return next->nodes.first == piece->nodes.end && next->cores == piece->cores &&
           next->gpus == piece->gpus && next->memory == piece->memory &&
           next->nodes.first < pool_of_node(pools, piece->nodes.first)->nodes.end;
}

/* An allocation with counters for each node has chosen them already. */
static bool give_own_nodes(NodeMap *map, const Allocation *allocation, Pieces *pieces)
{
    const Pools *pools = map->pools;
    Piece run = {.cores = 0};
    for (const Share *own = allocation->shares; own < allocation->shares + allocation->count;
         own++) {
        if (own->counter < pools->first_counter)
            continue;
        int32_t node = (int32_t)((own->counter - pools->first_counter) / COUNTERS_OF_A_NODE);
        Piece piece = {{node, node + 1},
                       (int32_t)own[OWN_CORES].amount,
                       (int32_t)own[OWN_GPUS].amount,
                       own[OWN_MEMORY].amount};
        own += COUNTERS_OF_A_NODE - 1;
        if (goes_on(pools, &run, &piece))
            piece.nodes.first = run.nodes.first;
        else if (run.cores && !add_piece(map, run, pieces))
            return false;
        run = piece;
    }
    return add_piece(map, run, pieces);
}

bool node_map_give_out(NodeMap *map, const Booking *booking, Pieces *pieces)
{
    const Pools *pools = map->pools;
    const Allocation *allocation = booking->allocation;
    bool has_room = true;
    if (pools->grain == GRAIN_CORES)
        return give_any_cores(map, booking->nodes, pieces);
    if (!allocation)
        return give_lowest_nodes(map, pools->pools, booking->nodes, pieces);
    if (pools->grain == GRAIN_EACH_NODE)
        return give_own_nodes(map, allocation, pieces);
    for (size_t i = COUNTER_FIRST_LICENCE; has_room && i < allocation->count; i++)
        if (allocation->shares[i].counter >= pools->first_counter)
            has_room = give_lowest_nodes(
                map, &pools->pools[allocation->shares[i].counter - pools->first_counter],
                (int32_t)allocation->shares[i].amount, pieces);
    return has_room;
}
