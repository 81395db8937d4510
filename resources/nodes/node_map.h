/* Which nodes are in use. A scheduler knows only how many, and that decides every start; so the map
 * is kept only where failures must find their jobs, or the schedule is to name the nodes. */
#ifndef FRAGSIM_RESOURCES_NODES_NODE_MAP_H
#define FRAGSIM_RESOURCES_NODES_NODE_MAP_H

#include "resources/nodes/partial_nodes.h"
#include "resources/nodes/whole_nodes.h"
#include "resources/request.h"

/* Start from {0}; free `items`. */
typedef struct {
    Piece *items;
    size_t count, capacity;
} Pieces;

/* What one job has. Start from {0}, and free the pieces; it can be used again. */
typedef struct {
    NodeChain whole;
    Pieces shared;
} Holding;

typedef struct {
    const Pools *pools;
    WholeNodes whole;
    PartialNodes partial; /* if nodes are shared */
} NodeMap;

/* The functions that give a bool give false when memory ran out. Call node_map_free either way. */
bool node_map_init(NodeMap *map, const Pools *pools);
void node_map_free(NodeMap *map);

/* Takes the nodes or cores of a booking that is held. `holder` is for whole_nodes_holder. */
bool node_map_give_out(NodeMap *map, const Booking *booking, uint32_t holder, Holding *holding);
/* After node_map_init, for a machine on which jobs run on halves. */
bool node_map_allow_halves(NodeMap *map);
/* Takes one half of so many nodes of a pool: those that `host` has alone, or if that is NULL idle
 * ones. The lowest go first. */
bool node_map_give_halves(NodeMap *map, const Holding *host, size_t pool, int32_t nodes,
                          Holding *holding);
void node_map_take_back(NodeMap *map, Holding *holding);
/* Adds all of it, in no order. */
bool node_map_list(const NodeMap *map, const Holding *holding, Pieces *pieces);

/* Whether it is among the shared pieces of some jobs. */
static inline bool node_map_is_shared(const NodeMap *map, int32_t node)
{
    return map->partial.used && map->partial.used[node];
}

static inline bool node_map_is_idle(const NodeMap *map, int32_t node)
{
    return bitset_has(&map->whole.idle, node);
}

#endif
