/* Takes nodes down and brings them back, so that as many are down as the events say. */
#ifndef FRAGSIM_SIM_OUTAGES_DOWN_NODES_H
#define FRAGSIM_SIM_OUTAGES_DOWN_NODES_H

#include "sim/state.h"

/* Nodes that went down together; they are in the record's `down`. */
typedef struct {
    Time until;
    size_t first, count;
} Outage;

/* Nodes that an event is owed, since no more were up. */
typedef struct {
    Time until;
    int32_t nodes;
} Debt;

typedef struct {
    Simulation *simulation;
    /* Every node once: those that are up, then those that have just been picked, then the rest. So
     * a random one that is up takes a single draw. */
    int32_t *nodes;
    int32_t *places; /* of each node there */
    int32_t up, picked;
    uint64_t draws;
    Outage *active;
    size_t active_count, active_capacity;
    Debt *debts;
    size_t debt_count, debt_capacity;
} NodesDown;

/* False when memory ran out; call nodes_down_free either way. */
bool nodes_down_init(NodesDown *down, Simulation *simulation);
void nodes_down_free(NodesDown *down);

static inline bool nodes_down_has(const NodesDown *down, int32_t node)
{
    return down->places[node] >= down->up;
}

/* These three interrupt the jobs on the nodes that they take. What cannot be had now is taken as
 * soon as other nodes come back. */
void nodes_down_take(NodesDown *down, int32_t node, Time until);
void nodes_down_take_any(NodesDown *down, int32_t count, Time until);
void nodes_down_begin_maintenance(NodesDown *down, int32_t count, Time until);

/* A pool's part in maintenance, which is distributed over the pools by their sizes. */
int32_t maintenance_part(const Pools *pools, const Pool *pool, int64_t nodes);

/* Those whose outage ends now. */
void nodes_down_bring_back(NodesDown *down);
void nodes_down_pay_debts(NodesDown *down);

#endif
