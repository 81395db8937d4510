/* Which nodes are in use. A scheduler knows only how many, and that decides every start; so the map
 * is kept only where failures must find their jobs, or the schedule is to name the nodes. */
#ifndef FRAGSIM_RESOURCES_NODES_NODE_MAP_H
#define FRAGSIM_RESOURCES_NODES_NODE_MAP_H

#include "resources/nodes/partial_nodes.h"
#include "resources/request.h"

/* Start from {0}; free `items`. */
typedef struct {
    Piece *items;
    size_t count, room;
} Pieces;

typedef struct {
    const Pools *pools;
    BitSet idle;
    PartialNodes partial; /* if nodes are shared */
} NodeMap;

/* The functions that give a bool give false when memory ran out. Call node_map_free either way. */
bool node_map_init(NodeMap *map, const Pools *pools);
void node_map_free(NodeMap *map);

/* Takes the nodes or cores of a booking that is held, and adds them to the pieces. */
bool node_map_give_out(NodeMap *map, const Booking *booking, Pieces *pieces);
/* For a piece that is free, such as idle nodes that go down, and one that is not. */
void node_map_take(NodeMap *map, Piece piece);
void node_map_give_back(NodeMap *map, Piece piece);

/* Whether jobs have some of its cores each. */
static inline bool node_map_is_shared(const NodeMap *map, int32_t node)
{
    return map->partial.used && map->partial.used[node];
}

static inline bool node_map_is_idle(const NodeMap *map, int32_t node)
{
    return bitset_has(&map->idle, node);
}

#endif
