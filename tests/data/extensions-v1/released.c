/* Policies and an order with the names of the first release, which must keep working unchanged. */
#include <stdlib.h>

#include "policies/policies.h"
#include "sim/calendar.h"
#include "sim/plain_loop.h"

static void pass_small_first(Sim *sim)
{
    start_from_head(sim);
    while (sim->free_nodes > 0 && sim->queue->length > 0) {
        Place next = queue_find(sim->queue, (Gap){.nodes = 1, .spare = 1});
        if (next.request == NO_REQUEST)
            return;
        sim_start(sim, next);
    }
}

const Policy policy_released_small_first = {"released-small-first", .pass = pass_small_first};

static double rank(Sim *sim, const JobRange *jobs)
{
    (void)sim;
    return -(double)jobs->widest * (double)jobs->longest;
}

const Order order_released_laf = {"released-laf", .rank = rank};

static void pass_easy(Sim *sim)
{
    for (RequestId head = start_from_head(sim); head != NO_REQUEST;) {
        Reservation reservation = sim_earliest_start(sim, head);
        Place next =
            queue_find(sim->queue, (Gap){sim->free_nodes, MIN(reservation.spare, sim->free_nodes),
                                         reservation.shadow - sim->now});
        if (next.request == NO_REQUEST)
            return;
        sim_start(sim, next);
    }
}

static Hold hold(Sim *sim, RequestId request)
{
    return hold_behind_head(sim, request);
}

static bool admits(Sim *sim, const Request *job)
{
    Reservation reservation = sim_earliest_start(sim, queue_head(sim->queue).request);
    return job->nodes <= reservation.spare || sim->now + job->estimate <= reservation.shadow;
}

static void run_plain(Sim *sim)
{
    plain_loop(sim, pass_easy, admits);
}

const Policy policy_released_easy = {"released-easy",
                                     pass_easy,
                                     .leeway = leeway_beside_head,
                                     .hold = hold,
                                     .on_site = &site_easy,
                                     .run_plain = run_plain};

/* Each job keeps the first place that it is given. */
typedef struct {
    Calendar *calendar;
    size_t planned;
    Time starts[];
} Plan;

static void *create(const Sim *sim)
{
    size_t count = sim->schedule->count;
    Plan *plan = calloc(1, sizeof *plan + count * sizeof(Time));
    if (plan && (plan->calendar = calendar_create(sim->free_nodes, count)))
        return plan;
    free(plan);
    return NULL;
}

static void destroy(void *state)
{
    calendar_destroy(((Plan *)state)->calendar);
    free(state);
}

static void release(Sim *sim, Time until, int32_t nodes)
{
    calendar_free(((Plan *)sim->state)->calendar, sim->now, until, nodes);
}

static void pass_planner(Sim *sim)
{
    Plan *plan = sim->state;
    calendar_advance(plan->calendar, sim->now);
    for (; plan->planned < sim->arrived; plan->planned++) {
        const Request *job = &sim->requests[plan->planned];
        Time start =
            calendar_earliest(plan->calendar, (Need){job->nodes, job->estimate}, 0, CLOCK_LIMIT);
        calendar_free(plan->calendar, start, start + job->estimate, -job->nodes);
        plan->starts[plan->planned] = start;
    }
    for (RequestId request = 0; request < plan->planned; request++)
        if (plan->starts[request] == sim->now)
            sim_start_request(sim, request);
        else if (plan->starts[request] > sim->now)
            sim->wake = MIN(sim->wake, plan->starts[request]);
}

const Policy policy_released_planner = {"released-planner", pass_planner,
                                        .create = create,   .destroy = destroy,
                                        .release = release, .has_own_queue = true};
