#include "sched/ranges.h"

#include "sched/scheduler.h"

typedef bool WidthTest(Scheduler *scheduler, const Booking *booking, int32_t nodes);

/* The most nodes of its range that pass the test, which its own do. */
static int32_t widest(Scheduler *scheduler, const Booking *booking, int32_t most, WidthTest *test)
{
    int32_t size = scheduler->rules->ranges->node_size;
    int32_t passes = booking->nodes / size;
    int32_t fails = most / size + 1;
    for (int32_t tried = fails - 1; tried > passes; tried = (passes + fails) / 2)
        *(test(scheduler, booking, tried * size) ? &passes : &fails) = tried;
    return MAX(passes * size, booking->nodes);
}

/* For how long so many more nodes are free. After its pass, a policy may know of further claims. */
static Time slack_of(Scheduler *scheduler, RequestId request, int32_t added)
{
    const Policy *policy = scheduler->policy;
    if (scheduler->admission)
        resources_confine_slack(&scheduler->resources, scheduler_partition_of(scheduler, request));
    Time planned = ranges_wait_for_pass(policy) && policy->slack ? policy->slack(scheduler, added)
                                                                 : TIME_NEVER;
    Time slack = resources_slack(&scheduler->resources, added);
    resources_confine_slack(&scheduler->resources, NO_PARTITION);
    return MIN(slack, planned);
}

static bool is_free(Scheduler *scheduler, const Booking *booking, int32_t nodes)
{
    Time length = booking->until - booking->from;
    if (scheduler->resolution)
        length += scheduler->resolution - booking->until % scheduler->resolution;
    return (!scheduler->admission ||
            admission_may_widen(scheduler->admission, booking->request, nodes)) &&
           length <= slack_of(scheduler, booking->request, nodes - booking->nodes) &&
           resources_may_spread(&scheduler->resources, booking, nodes, length);
}

void ranges_fill(Scheduler *scheduler, RequestId request)
{
    const Ranges *ranges = scheduler->rules->ranges;
    Request *job = &ranges->requests[request];
    int32_t most = MIN(ranges->most[request], job->nodes + scheduler->free_nodes);
    ranges->most[request] = 0;
    if (most <= job->nodes || scheduler->failure)
        return;
    int32_t nodes = widest(scheduler, scheduler_booking(scheduler, request), most, is_free);
    if (nodes == job->nodes)
        return;
    job->nodes = nodes;
    job->curve = CURVE_MEASURED; /* any that says that it is spread */
    scheduler_amend(scheduler, request);
}

static bool begins_as_soon(Scheduler *scheduler, const Booking *reservation, int32_t nodes)
{
    Booking wider = {reservation->from, reservation->until, nodes, reservation->request, NULL};
    if (!resources_reserve(&scheduler->resources, &wider, reservation->from))
        return false;
    resources_cancel(&scheduler->resources, &wider);
    return wider.from == reservation->from;
}

void ranges_fill_reservation(Scheduler *scheduler, Booking *reservation)
{
    const Ranges *ranges = scheduler->rules->ranges;
    if (!ranges || ranges->most[reservation->request] <= reservation->nodes)
        return;
    resources_cancel(&scheduler->resources, reservation);
    reservation->nodes =
        widest(scheduler, reservation, ranges->most[reservation->request], begins_as_soon);
    reservation->allocation = NULL;
    if (!resources_reserve(&scheduler->resources, reservation, reservation->from))
        scheduler->failure = OUT_OF_MEMORY;
}
