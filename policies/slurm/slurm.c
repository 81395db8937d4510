/* The policy `slurm`: when each of Slurm's two schedulers runs. The main one runs whenever a job
 * arrives or ends and each `sched_interval`, and backfill each `bf_interval`. Periods count from
 * time 0 of the workload's clock.
 *
 * A periodic run is left out where it could start nothing: while every job is too wide for the free
 * nodes or at a limit, and while nothing has changed since a run that started none. Time alone
 * changes only the priorities and what lies within `bf_window`, since no reservation begins before
 * the next end. */
#include <stdlib.h>

#include "policies/slurm/backfill.h"
#include "policies/slurm/main_scheduler.h"

#define NO_REASON ((PendingReason){NO_REQUEST, TIME_NONE})

static void destroy(void *state)
{
    Controller *controller = state;
    multifactor_free(&controller->priorities);
    pending_free(&controller->pending);
    free(controller->tested.items);
    free(controller->tests_by_user);
    free(controller->started);
    free(controller->plan.items);
    free(controller);
}

static void *create(const Scheduler *scheduler)
{
    const Cluster *cluster = scheduler->rules->cluster;
    Controller *controller = malloc(sizeof *controller);
    if (!controller)
        return NULL;
    *controller =
        (Controller){cluster->scheduler, .pending = PENDING_EMPTY, .window_opens = TIME_NEVER};
    if (multifactor_init(&controller->priorities, cluster, scheduler->site))
        return controller;
    destroy(controller);
    return NULL;
}

/* A job ages from when it is eligible, and anew when it is requeued. An array's tasks age while
 * their throttle holds them too. */
static Time ages_from(const Scheduler *scheduler, RequestId request)
{
    return scheduler->eligibility.jobs
               ? eligibility_unthrottled(&scheduler->eligibility, request, scheduler->now)
               : scheduler->now;
}

static void take_newcomer(Controller *controller, Scheduler *scheduler, RequestId request)
{
    const Multifactor *priorities = &controller->priorities;
    PartitionSet partitions = scheduler_partitions(scheduler, request);
    Entry entry = {priorities->weights.age ? ages_from(scheduler, request) : 0, request,
                   .twin = NO_ENTRY};
    EACH_PARTITION (partition, &partitions) {
        JobTraits traits = multifactor_traits(priorities, scheduler, request, partition);
        if ((entry.twin = pending_add(&controller->pending, priorities, &traits, entry)) ==
            NO_ENTRY)
            scheduler->failure = OUT_OF_MEMORY;
    }
}

static bool any_may_start(const Controller *controller, const Scheduler *scheduler)
{
    const Pending *pending = &controller->pending;
    int32_t widest = resources_widest(&scheduler->resources);
    for (size_t i = 0; widest && i < pending->heads.count; i++) {
        const PendingCohort *cohort = &pending->cohorts[pending->heads.items[i].cohort];
        if (cohort->traits.width <= widest && cohort->first != NO_ENTRY &&
            !scheduler_limit(scheduler, pending->entries[cohort->first].request,
                             cohort->traits.partition))
            return true;
    }
    return false;
}

/* The first multiple of the interval that is not before a time, and is after now. */
static Time tick_from(Time time, Time interval, Time now)
{
    if (time > CLOCK_LIMIT)
        return TIME_NEVER;
    time = MAX(time, now + 1);
    return time + (interval - time % interval) % interval;
}

/* From when a run could come out otherwise than the last. */
static Time main_due(const Controller *controller)
{
    return controller->main_is_stale || controller->scheduled_at != controller->priorities.now
               ? 0
               : multifactor_next_period(&controller->priorities);
}

static Time backfill_due(const Controller *controller)
{
    Time period = multifactor_next_period(&controller->priorities);
    if (!controller->parameters.backfill)
        return TIME_NEVER;
    return controller->backfill_is_stale || controller->backfilled_at != controller->priorities.now
               ? 0
               : MIN(period, controller->window_opens);
}

/* Arrivals wait for `batch_sched_delay` after the last run that was for arrivals or periodic. */
static void ask_for_run(Controller *controller, Time now)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Time periodic = now - now % parameters->sched_interval;
    Time allowed = MAX(controller->arrivals_run, periodic) + parameters->batch_sched_delay;
    if (controller->arrivals_run < now)
        controller->arrivals_run =
            now == periodic ? now : MIN(MAX(now, allowed), periodic + parameters->sched_interval);
}

/* True if the main scheduler is to run now for something that has happened. */
static bool take_news(Controller *controller, Scheduler *scheduler)
{
    bool has_freed = scheduler->news.freed + scheduler->news.disrupted != controller->news;
    multifactor_advance(&controller->priorities, scheduler->now);
    for (size_t i = 0; i < scheduler->newcomers.count; i++)
        take_newcomer(controller, scheduler, scheduler->newcomers.items[i]);
    if (scheduler->newcomers.count)
        ask_for_run(controller, scheduler->now);
    if (has_freed || scheduler->newcomers.count)
        controller->main_is_stale = controller->backfill_is_stale = true;
    return has_freed || controller->arrivals_run == scheduler->now;
}

static void run_what_is_due(Controller *controller, Scheduler *scheduler, bool has_news)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Time now = scheduler->now;
    bool is_periodic = now % parameters->sched_interval == 0;
    if (has_news || (is_periodic && main_due(controller) <= now))
        main_scheduler_run(controller, scheduler, is_periodic);
    if (!any_may_start(controller, scheduler))
        return;
    if (now % parameters->bf_interval == 0 && backfill_due(controller) <= now)
        backfill_run(controller, scheduler);
    if (!scheduler->waiting) /* no pass would follow to take a wake back */
        return;
    Time main = tick_from(main_due(controller), parameters->sched_interval, now);
    Time backfill = tick_from(backfill_due(controller), parameters->bf_interval, now);
    if (controller->arrivals_run > now)
        main = MIN(main, controller->arrivals_run);
    scheduler->wake = MIN(main, backfill);
}

static void pass(Scheduler *scheduler)
{
    Controller *controller = scheduler->state;
    controller_end_run(controller, scheduler);
    controller->first_reserved = NO_REASON;
    bool has_news = take_news(controller, scheduler);
    if (!scheduler->failure && any_may_start(controller, scheduler))
        run_what_is_due(controller, scheduler, has_news);
    controller->news = scheduler->news.freed + scheduler->news.disrupted;
}

static void note_holding(Scheduler *scheduler, const Booking *booking, int sign)
{
    Controller *controller = scheduler->state;
    multifactor_charge(&controller->priorities, scheduler, booking, sign);
}

/* As backfill would make it now. */
static const Bookings *whole_plan(Scheduler *scheduler)
{
    Controller *controller = scheduler->state;
    if (!controller->is_planned)
        backfill_plan(controller, scheduler);
    return &controller->plan;
}

static Time slack(Scheduler *scheduler, int32_t nodes)
{
    whole_plan(scheduler);
    return scheduler_slack(scheduler, nodes);
}

static PendingReason pending_reason(Scheduler *scheduler, RequestId request)
{
    const Controller *controller = scheduler->state;
    if (scheduler_job_state(scheduler, request) == JOB_RUNNING)
        return scheduler_booking(scheduler, request) >=
                       scheduler->running.items + controller->running_before
                   ? controller->first_reserved
                   : NO_REASON;
    const Bookings *plan = whole_plan(scheduler);
    const Booking *cause = plan->items;
    for (size_t i = plan->count; i-- > 0;)
        cause = plan->items[i].request == request ? &plan->items[i] : cause;
    return plan->count ? (PendingReason){cause->request, cause->from} : NO_REASON;
}

static const char *obstacle(Scheduler *scheduler, RequestId request)
{
    const Controller *controller = scheduler->state;
    const Bookings *plan = whole_plan(scheduler);
    for (size_t i = 0; i < plan->count; i++)
        if (plan->items[i].request == request && plan->items[i].from == scheduler->now)
            return controller->parameters.backfill
                       ? "enough nodes were free, but a job of higher priority waited, and only "
                         "the next backfill run could let it pass (Priority)"
                       : "enough nodes were free, but a job of higher priority waited (Priority)";
    scheduler_confine(scheduler, request, NO_PARTITION);
    return scheduler_obstacle(scheduler, request);
}

const Policy policy_slurm = {.name = "slurm",
                             .pass = pass,
                             .slack = slack,
                             .pending_reason = pending_reason,
                             .obstacle = obstacle,
                             .create = create,
                             .destroy = destroy,
                             .note_holding = note_holding,
                             .reserves = RESERVES_SEVERAL,
                             .replans = true,
                             .has_own_queue = true,
                             .has_own_order = true,
                             .minds_limits = true};
