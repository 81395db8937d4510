#include "resources/nodes/node_map.h"

#include "base/memory.h"
#include "resources/vectors/allocation.h"

bool node_map_init(NodeMap *map, const Pools *pools)
{
    *map = (NodeMap){.pools = pools};
    return whole_nodes_init(&map->whole, pools_node_count(pools)) &&
           (pools->grain == GRAIN_NODES || partial_nodes_init(&map->partial, pools));
}

void node_map_free(NodeMap *map)
{
    whole_nodes_free(&map->whole);
    partial_nodes_free(&map->partial);
}

static void change_use(NodeMap *map, Piece piece, int32_t sign)
{
    const Pool *pool = pool_of_node(map->pools, piece.nodes.first);
    for (int32_t node = piece.nodes.first; node < piece.nodes.end; node++) {
        int32_t used = map->partial.used[node] + sign * piece.cores;
        partial_nodes_set(&map->partial, pool, node, used);
        (used ? bitset_remove : bitset_add)(&map->whole.idle, node, node + 1);
    }
}

/* A piece that goes on where the last one ends only lengthens that. */
static bool add_piece(const Pools *pools, Piece piece, Pieces *pieces)
{
    if (!ARRAY_RESERVE(pieces->items, pieces->capacity, pieces->count + 1))
        return false;
    Piece *last = &pieces->items[pieces->count ? pieces->count - 1 : 0];
    if (pieces->count && piece.nodes.first == last->nodes.end && piece.cores == last->cores &&
        piece.gpus == last->gpus && piece.memory == last->memory &&
        piece.nodes.first < pool_of_node(pools, last->nodes.first)->nodes.end)
        last->nodes.end = piece.nodes.end;
    else
        pieces->items[pieces->count++] = piece;
    return true;
}

static bool give_shared(NodeMap *map, Piece piece, Holding *holding)
{
    change_use(map, piece, 1);
    return add_piece(map->pools, piece, &holding->shared);
}

static Vacancy first_idle(const NodeMap *map, const Pool *pool)
{
    int32_t node = bitset_next(&map->whole.idle, pool->nodes.first);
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
    int32_t idle = bitset_next(&map->whole.idle, 0);
    bool has_idle = idle < map->whole.idle.size;
    if (!has_idle || map->pools->choice == PLACE_FIRST_FIT) {
        Vacancy partial = partial_nodes_first(&map->partial);
        if (!has_idle || partial.node < idle)
            return partial;
    }
    return (Vacancy){idle, pool_of_node(map->pools, idle)->cores};
}

/* While a job needs a whole node or more, a placement that chose an idle node goes on with the next
 * idle one of that pool; only first fit stops before a node that is partly free. */
static NodeRange idle_stretch(const NodeMap *map, const Pool *pool, int32_t first)
{
    int32_t stop =
        map->pools->choice == PLACE_FIRST_FIT ? partial_nodes_first(&map->partial).node : INT32_MAX;
    return (NodeRange){first, MIN(stop, pool->nodes.end)};
}

static bool give_any_cores(NodeMap *map, int32_t cores, uint32_t holder, Holding *holding)
{
    while (cores) {
        Vacancy next = next_vacancy(map, cores);
        const Pool *pool = pool_of_node(map->pools, next.node);
        Piece piece = {{next.node, next.node + 1}, MIN(cores, next.free_cores), 0, 0};
        if (piece.cores == pool->cores)
            cores -= pool->cores * whole_nodes_take(&map->whole, idle_stretch(map, pool, next.node),
                                                    cores / pool->cores, holder, &holding->whole);
        else if (give_shared(map, piece, holding))
            cores -= piece.cores;
        else
            return false;
    }
    return true;
}

/* An allocation with counters for each node has chosen them already. */
static bool give_own_nodes(NodeMap *map, const Allocation *allocation, Holding *holding)
{
    for (size_t i = 0; i < allocation->piece_count; i++)
        if (!give_shared(map, allocation->pieces[i], holding))
            return false;
    return true;
}

bool node_map_give_out(NodeMap *map, const Booking *booking, uint32_t holder, Holding *holding)
{
    const Pools *pools = map->pools;
    const Allocation *allocation = booking->allocation;
    if (pools->grain == GRAIN_CORES)
        return give_any_cores(map, booking->nodes, holder, holding);
    if (pools->grain == GRAIN_EACH_NODE)
        return give_own_nodes(map, allocation, holding);
    if (!allocation)
        whole_nodes_take(&map->whole, pools->pools->nodes, booking->nodes, holder, &holding->whole);
    for (size_t i = COUNTER_FIRST_LICENCE; allocation && i < allocation->count; i++)
        if (allocation->shares[i].counter >= pools->first_counter)
            whole_nodes_take(
                &map->whole,
                pools->pools[allocation->shares[i].counter - pools->first_counter].nodes,
                (int32_t)allocation->shares[i].amount, holder, &holding->whole);
    return true;
}

bool node_map_allow_halves(NodeMap *map)
{
    return map->partial.used || partial_nodes_init(&map->partial, map->pools);
}

bool node_map_give_halves(NodeMap *map, const Holding *host, size_t pool, int32_t nodes,
                          Holding *holding)
{
    NodeRange within = map->pools->pools[pool].nodes;
    int32_t half = map->pools->pools[pool].cores / 2;
    bool has_memory = true;
    for (int32_t node = within.first; !host && nodes; nodes--) {
        node = bitset_next(&map->whole.idle, node);
        has_memory &= give_shared(map, (Piece){{node, node + 1}, .cores = half}, holding);
    }
    for (size_t i = 0; host && nodes && i < host->shared.count; i++) {
        NodeRange range = host->shared.items[i].nodes;
        for (int32_t node = MAX(range.first, within.first);
             nodes && node < MIN(range.end, within.end); node++)
            if (map->partial.used[node] == half) {
                has_memory &= give_shared(map, (Piece){{node, node + 1}, .cores = half}, holding);
                nodes--;
            }
    }
    return has_memory;
}

void node_map_take_back(NodeMap *map, Holding *holding)
{
    whole_nodes_give_back(&map->whole, &holding->whole);
    while (holding->shared.count)
        change_use(map, holding->shared.items[--holding->shared.count], -1);
}

/* Adding the lowest bit to a word clears the run of ones that begins there. */
static bool list_note(const NodeMap *map, int32_t node, Pieces *pieces)
{
    const Pool *pool = pool_of_node(map->pools, node);
    int32_t base = node & ~63;
    bool has_all = map->pools->grain == GRAIN_NODES; /* else only cores were asked for */
    for (uint64_t bits = map->whole.notes[node].nodes, above; bits; bits &= above) {
        above = bits + (bits & -bits);
        NodeRange run = {base + __builtin_ctzll(bits),
                         base + (above ? __builtin_ctzll(above) : 64)};
        if (!add_piece(map->pools,
                       (Piece){run, pool->cores, pool->gpus, has_all ? pool->memory : 0}, pieces))
            return false;
    }
    return true;
}

bool node_map_list(const NodeMap *map, const Holding *holding, Pieces *pieces)
{
    for (int32_t link = holding->whole.first; link; link = map->whole.notes[link - 1].next)
        if (!list_note(map, link - 1, pieces))
            return false;
    for (size_t i = 0; i < holding->shared.count; i++)
        if (!add_piece(map->pools, holding->shared.items[i], pieces))
            return false;
    return true;
}
