#include "sim/outages/down_nodes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sched/downtime.h"
#include "sim/execution.h"
#include "workloads/draws.h"

bool nodes_down_init(NodesDown *down, Simulation *simulation)
{
    int32_t count = simulation->setup.site->model.cluster->nodes;
    *down = (NodesDown){simulation, .nodes = malloc(2 * (size_t)count * sizeof(int32_t))};
    if (!down->nodes)
        return false;
    for (down->places = down->nodes + count; down->up < count; down->up++)
        down->nodes[down->up] = down->places[down->up] = down->up;
    return true;
}

void nodes_down_free(NodesDown *down)
{
    free(down->nodes);
    free(down->active);
    free(down->debts);
}

static Time now_of(const NodesDown *down)
{
    return down->simulation->scheduler.now;
}

static void move_node(NodesDown *down, int32_t node, int32_t place)
{
    int32_t other = down->nodes[place];
    down->nodes[down->places[other] = down->places[node]] = other;
    down->nodes[down->places[node] = place] = node;
}

static void pick(NodesDown *down, int32_t node)
{
    move_node(down, node, --down->up);
    down->picked++;
}

static void pick_at_random(NodesDown *down, int32_t count)
{
    int64_t seed = down->simulation->setup.site->model.seed;
    for (; count && down->up; count--)
        pick(down,
             down->nodes[draw_below(seed, DRAW_OUTAGE_NODE, down->draws++, (uint32_t)down->up)]);
}

/* The highest first. Gives how many it lacks. */
static int32_t pick_idle(NodesDown *down, const Pool *pool, int32_t count)
{
    for (int32_t node = pool->nodes.end; count && node-- > pool->nodes.first;)
        if (!nodes_down_has(down, node) && node_map_is_idle(&down->simulation->nodes, node)) {
            pick(down, node);
            count--;
        }
    return count;
}

static int by_number(const void *first, const void *second)
{
    return COMPARE(*(const int32_t *)first, *(const int32_t *)second);
}

/* The picked nodes are sorted by now. */
static bool is_on_picked_nodes(const Simulation *simulation, RequestId request,
                               const Pieces *pieces, void *context)
{
    const NodesDown *down = context;
    (void)simulation;
    (void)request;
    for (const Piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        int32_t at = down->up;
        for (int32_t left = down->picked + 1; left > 1; left -= left / 2)
            at += down->nodes[at + left / 2 - 1] < piece->nodes.first ? left / 2 : 0;
        if (at < down->up + down->picked && down->nodes[at] < piece->nodes.end)
            return true;
    }
    return false;
}

/* Only a node that jobs share takes a look at every running job.
 */
static void clear_picked(NodesDown *down)
{
    Simulation *simulation = down->simulation;
    for (const int32_t *node = down->nodes + down->up, *end = node + down->picked; node < end;
         node++)
        if (node_map_is_shared(&simulation->nodes, *node))
            executions_interrupt(simulation, is_on_picked_nodes, down);
        else if (!node_map_is_idle(&simulation->nodes, *node))
            execution_interrupt_holder(simulation, *node);
}

/* False when memory ran out. */
static bool hold_picked(NodesDown *down, Time until, bool as_planned)
{
    Simulation *simulation = down->simulation;
    SiteRecord *record = simulation->setup.record;
    Booking booking = downtime_booking(now_of(down), until);
    size_t first = record->down_count;
    if (!ARRAY_RESERVE(down->active, down->active_capacity, down->active_count + 1) ||
        !ARRAY_RESERVE(record->down, record->down_capacity, first + (size_t)down->picked))
        return false;
    for (const int32_t *node = down->nodes + down->up, *end = node + down->picked; node < end;) {
        const Pool *pool = pool_of_node(simulation->nodes.pools, *node);
        NodeRange range = {*node, *node};
        for (; node < end && *node == range.end && *node < pool->nodes.end; node++)
            range.end++;
        record->down[record->down_count++] = (DownNodes){booking.from, until, range};
        scheduler_add_nodes(&simulation->scheduler, &booking, pool, range);
        bitset_remove(&simulation->nodes.whole.idle, range.first, range.end);
    }
    down->active[down->active_count++] = (Outage){until, first, record->down_count - first};
    scheduler_take_down(&simulation->scheduler, &booking, as_planned);
    return true;
}

static void take_picked(NodesDown *down, Time until, bool as_planned)
{
    int32_t *picked = down->nodes + down->up;
    qsort(picked, (size_t)down->picked, sizeof *picked, by_number);
    for (int32_t i = 0; i < down->picked; i++)
        down->places[picked[i]] = down->up + i;
    clear_picked(down);
    if (until == now_of(down))
        down->up += down->picked;
    else if (down->picked && !hold_picked(down, until, as_planned))
        down->simulation->scheduler.failure = OUT_OF_MEMORY;
    down->picked = 0;
}

static void owe(NodesDown *down, Time until, int32_t nodes)
{
    if (nodes <= 0 || until == now_of(down))
        return;
    if (ARRAY_RESERVE(down->debts, down->debt_capacity, down->debt_count + 1))
        down->debts[down->debt_count++] = (Debt){until, nodes};
    else
        down->simulation->scheduler.failure = OUT_OF_MEMORY;
}

void nodes_down_take(NodesDown *down, int32_t node, Time until)
{
    pick(down, node);
    take_picked(down, until, false);
}

void nodes_down_take_any(NodesDown *down, int32_t count, Time until)
{
    pick_at_random(down, count);
    owe(down, until, count - down->picked);
    take_picked(down, until, false);
}

int32_t maintenance_part(const Pools *pools, const Pool *pool, int64_t nodes)
{
    int32_t machine = pools_node_count(pools);
    return (int32_t)(nodes * pool->nodes.end / machine - nodes * pool->nodes.first / machine);
}

/* Only after a failure, or a prediction that a job outlived, are other nodes taken than planned. */
void nodes_down_begin_maintenance(NodesDown *down, int32_t count, Time until)
{
    const Pools *pools = down->simulation->nodes.pools;
    const Pool *end = pools->pools + pools->count;
    int32_t lacking = 0;
    scheduler_drop_maintenance(&down->simulation->scheduler);
    for (const Pool *pool = pools->pools; pool < end; pool++)
        lacking += pick_idle(down, pool, maintenance_part(pools, pool, count));
    bool as_planned = !lacking && !down->active_count;
    for (const Pool *pool = pools->pools; pool < end; pool++)
        lacking = pick_idle(down, pool, lacking);
    pick_at_random(down, lacking);
    owe(down, until, count - down->picked);
    take_picked(down, until, as_planned);
}

static void bring_back(NodesDown *down, Outage outage)
{
    for (size_t i = outage.first; i < outage.first + outage.count; i++) {
        NodeRange range = down->simulation->setup.record->down[i].nodes;
        bitset_add(&down->simulation->nodes.whole.idle, range.first, range.end);
        for (int32_t node = range.first; node < range.end; node++)
            move_node(down, node, down->up++);
    }
}

void nodes_down_bring_back(NodesDown *down)
{
    size_t kept = 0;
    for (size_t i = 0; i < down->active_count; i++)
        if (down->active[i].until == now_of(down))
            bring_back(down, down->active[i]);
        else
            down->active[kept++] = down->active[i];
    down->active_count = kept;
    scheduler_bring_back(&down->simulation->scheduler);
}

void nodes_down_pay_debts(NodesDown *down)
{
    size_t count = down->debt_count;
    if (!down->up)
        return;
    down->debt_count = 0; /* what is still owed is written behind the one being read */
    for (size_t i = 0; i < count; i++)
        if (down->debts[i].until > now_of(down))
            nodes_down_take_any(down, down->debts[i].nodes, down->debts[i].until);
}
