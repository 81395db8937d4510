#include "sim/outages/outages.h"

#include <math.h>
#include <stdlib.h>

#include "resources/events/downtime.h"
#include "sched/downtime.h"
#include "sim/execution.h"
#include "sim/outages/down_nodes.h"
#include "workloads/draws.h"

struct Failures {
    Simulation *simulation;
    const SiteModel *model;
    Events *events; /* the record's */
    NodesDown down;
    Downtimes maintenance;
    size_t next_maintenance, next_event, given_events;
    Time next_drawn;
    uint64_t drawn;
    JobMix mix;
};

typedef struct {
    double chance;
    uint64_t event;
} Hazard;

/* A job's luck depends on the seed, the event and the job alone. */
static bool is_unlucky(const Simulation *simulation, RequestId request, const Pieces *pieces,
                       void *context)
{
    const Hazard *hazard = context;
    uint64_t position = hazard->event << JOB_BITS | simulation->schedule->requests[request].job;
    (void)pieces;
    return draw_fraction(simulation->setup.site->model.seed, DRAW_SERVICE, position) <
           hazard->chance;
}

static void begin_event(Failures *failures, size_t index)
{
    Event event = failures->events->items[index];
    bool is_of_service = event.kind > EVENT_NODE && (event.kind != EVENT_LINK || !event.nodes);
    if (event.kind == EVENT_MAINTENANCE || event.kind == EVENT_PAUSED)
        return;
    if (is_of_service)
        executions_interrupt(
            failures->simulation, is_unlucky,
            &(Hazard){failure_reach(&event, failures->model->cluster, failures->mix), index});
    nodes_down_take_any(&failures->down, event.nodes, event.end);
}

static void draw_next_failure(Failures *failures, Time after)
{
    const SiteModel *model = failures->model;
    double gap = -log1p(-draw_fraction(model->seed, DRAW_FAILURE_TIME, failures->drawn)) *
                 (double)model->mtbf / model->cluster->nodes;
    failures->next_drawn =
        gap < (double)(CLOCK_LIMIT - after) ? after + MAX(llround(gap), 1) : TIME_NEVER;
}

/* A node that is down already does not fail. */
static void fail_a_node(Failures *failures, Time now)
{
    enum { MOST_DRAWN = 10000000 };
    const SiteModel *model = failures->model;
    int32_t node = (int32_t)draw_below(model->seed, DRAW_FAILED_NODE, failures->drawn++,
                                       (uint32_t)model->cluster->nodes);
    draw_next_failure(failures, now);
    if (nodes_down_has(&failures->down, node) && failures->drawn < MOST_DRAWN)
        return;
    if (failures->drawn < MOST_DRAWN &&
        events_add(failures->events, (Event){now, now + model->repair_time, 1, EVENT_NODE}))
        nodes_down_take(&failures->down, node, now + model->repair_time);
    else
        failures->simulation->scheduler.failure =
            "the nodes would fail more than the limit of 10 million times; mtbf is the mean time "
            "between failures of one node";
}

static Time next_event_start(const Failures *failures)
{
    return failures->next_event < failures->given_events
               ? failures->events->items[failures->next_event].start
               : TIME_NEVER;
}

static void take_failures(Failures *failures, Time now)
{
    const Downtimes *maintenance = &failures->maintenance;
    nodes_down_bring_back(&failures->down);
    if (failures->next_maintenance < maintenance->count &&
        maintenance->items[failures->next_maintenance].start == now) {
        const Downtime *stretch = &maintenance->items[failures->next_maintenance++];
        nodes_down_begin_maintenance(&failures->down, stretch->nodes[EVENT_MAINTENANCE],
                                     stretch->end);
    }
    nodes_down_pay_debts(&failures->down);
    while (next_event_start(failures) == now)
        begin_event(failures, failures->next_event++);
    if (failures->next_drawn == now)
        fail_a_node(failures, now);
}

static void find_next(Outages *outages)
{
    const Failures *failures = outages->failures;
    Time planned = scheduler_next_downtime_change(&outages->simulation->scheduler);
    Time unannounced =
        failures ? MIN(failures->next_drawn, next_event_start(failures)) : TIME_NEVER;
    outages->next = MIN(planned, unannounced);
}

void outages_take_instant(Outages *outages)
{
    if (outages->failures)
        take_failures(outages->failures, outages->next);
    else
        scheduler_follow_downtime(&outages->simulation->scheduler);
    find_next(outages);
}

/* The plan counts on the highest nodes of each pool. */
static void plan_maintenance(Scheduler *scheduler, const Pools *pools, const Downtime *stretch)
{
    Booking booking = downtime_booking(stretch->start, stretch->end);
    for (const Pool *pool = pools->pools; pool < pools->pools + pools->count; pool++) {
        int32_t part = maintenance_part(pools, pool, stretch->nodes[EVENT_MAINTENANCE]);
        scheduler_add_nodes(scheduler, &booking, pool,
                            (NodeRange){pool->nodes.end - part, pool->nodes.end});
    }
    scheduler_plan_maintenance(scheduler, &booking);
}

/* As the indicators have it, but from the requests, since it is needed beforehand. */
static JobMix mix_of(const Schedule *schedule)
{
    double time = 0;
    double weighted = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const Request *job = &schedule->requests[i];
        time += (double)schedule->runtimes[i] * job->nodes;
        weighted += (double)schedule->runtimes[i] * job->nodes * job->nodes;
    }
    return (JobMix){.mean_job_size = weighted / time / schedule->machine.nodes};
}

/* The clock starts at 0, and an event may have begun before. */
static bool copy_events(Events *copies, const Events *events)
{
    for (size_t i = 0; events && i < events->count; i++) {
        Event event = events->items[i];
        if (event.start < 0 && event.end <= 0)
            continue;
        if (event.start < 0 && event.kind != EVENT_PAUSED)
            event.kind = MIN(event.kind, EVENT_REPAIR);
        event.start = MAX(event.start, 0);
        if (!events_add(copies, event))
            return false;
    }
    return true;
}

static bool prepare_failures(Failures *failures, Simulation *simulation)
{
    const Site *site = simulation->setup.site;
    *failures = (Failures){simulation, &site->model, &simulation->setup.record->events,
                           .next_drawn = TIME_NEVER, .mix = mix_of(simulation->schedule)};
    if (!nodes_down_init(&failures->down, simulation) ||
        !copy_events(failures->events, site->model.events) ||
        !downtimes_find(&failures->maintenance, failures->events, site->model.cluster->nodes,
                        EVENT_MAINTENANCE))
        return false;
    for (size_t i = failures->maintenance.count; i--;)
        plan_maintenance(&simulation->scheduler, &site->pools, &failures->maintenance.items[i]);
    failures->given_events = failures->events->count;
    if (site->model.mtbf)
        draw_next_failure(failures, simulation->schedule->requests[0].submit);
    return true;
}

bool outages_init(Outages *outages, bool nodes_fail)
{
    if (nodes_fail && (!(outages->failures = malloc(sizeof(Failures))) ||
                       !prepare_failures(outages->failures, outages->simulation)))
        return false;
    find_next(outages);
    return true;
}

void outages_free(Outages *outages)
{
    if (!outages->failures)
        return;
    nodes_down_free(&outages->failures->down);
    free(outages->failures->maintenance.items);
    free(outages->failures);
}
