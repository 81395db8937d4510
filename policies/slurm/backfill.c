#include "policies/slurm/backfill.h"

#include <string.h>

#include "base/memory.h"

/* Counts a job toward `bf_max_job_user`; false if its user has had enough. */
static bool admit_user(Controller *controller, Scheduler *scheduler, uint32_t user)
{
    size_t known = controller->user_capacity;
    if (!controller->parameters.bf_max_job_user || user == NAME_NONE)
        return true;
    if (!ARRAY_RESERVE(controller->tests_by_user, controller->user_capacity, (size_t)user + 1)) {
        scheduler->failure = OUT_OF_MEMORY;
        return false;
    }
    memset(controller->tests_by_user + known, 0,
           (controller->user_capacity - known) * sizeof *controller->tests_by_user);
    return controller->tests_by_user[user]++ < controller->parameters.bf_max_job_user;
}

/* Fills `tested`. True if it is the same as before. */
static bool list_jobs(Controller *controller, Scheduler *scheduler)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Pending *pending = &controller->pending;
    QueuedJobs *tested = &controller->tested;
    uint32_t by_partition[MOST_PARTITIONS];
    size_t count = 0;
    bool is_same = true;
    memset(by_partition, 0,
           (scheduler->site ? scheduler->site->layout.count : 1) * sizeof(uint32_t));
    if (controller->tests_by_user)
        memset(controller->tests_by_user, 0, controller->user_capacity * sizeof(uint32_t));
    pending_begin_walk(pending, &controller->priorities);
    for (Turn turn; count < (size_t)parameters->bf_max_job_test &&
                    pending_next(pending, &controller->priorities, &turn);) {
        QueuedJob job = queued_job(pending, turn);
        if (job_is_at_limit(scheduler, job) ||
            (parameters->bf_max_job_part &&
             by_partition[job.partition] >= parameters->bf_max_job_part) ||
            !admit_user(controller, scheduler, pending_traits(pending, turn)->user)) {
            pending_leave_cohort(pending);
            continue;
        }
        by_partition[job.partition]++;
        if (scheduler_lacks_licence(scheduler, job.request))
            continue;
        if (!ARRAY_RESERVE(tested->items, tested->capacity, count + 1)) {
            scheduler->failure = OUT_OF_MEMORY;
            break;
        }
        is_same &= count < tested->count && tested->items[count].entry == job.entry;
        tested->items[count++] = job;
    }
    is_same &= count == tested->count;
    tested->count = count;
    return is_same;
}

/* A start earlier in the run may have changed that. */
static bool is_open(const Controller *controller, const Scheduler *scheduler, QueuedJob job)
{
    return !controller->started_count ||
           (job_is_pending(scheduler, job) && !job_is_at_limit(scheduler, job) &&
            !scheduler_lacks_licence(scheduler, job.request));
}

/* Slurm rounds a reservation's start down to `bf_resolution`, and a job must end before that. It
 * comes to the same if the job's end is rounded up instead, and then no nodes count twice. */
static bool fits(const Controller *controller, Scheduler *scheduler, QueuedJob job)
{
    Time resolution = controller->parameters.bf_resolution;
    if (scheduler->requests[job.request].nodes > resources_widest(&scheduler->resources) ||
        !is_open(controller, scheduler, job))
        return false;
    Booking wanted = scheduler_wanted(scheduler, job.request);
    if (controller->plan.count)
        wanted.until += resolution - wanted.until % resolution;
    scheduler_confine(scheduler, job.request, job.partition);
    return scheduler_booking_fits(scheduler, &wanted);
}

/* Rounding outward makes a reservation longer by about one `bf_resolution`. */
static void reserve(Controller *controller, Scheduler *scheduler, QueuedJob job)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Booking reservation = scheduler_wanted(scheduler, job.request);
    reservation.until += parameters->bf_resolution;
    scheduler_confine(scheduler, job.request, job.partition);
    if (!scheduler_reserve_booking(scheduler, &reservation, 0))
        return;
    if (reservation.from - parameters->bf_window <= scheduler->now) {
        scheduler_list_booking(scheduler, &controller->plan, &reservation);
        return;
    }
    scheduler_cancel(scheduler, &reservation);
    controller->window_opens =
        MIN(controller->window_opens, reservation.from - parameters->bf_window);
}

/* What is free only shrinks during a run. So a job that has failed to fit is not tested again, and
 * once none fits, the rest of the plan would change nothing. */
static void start_jobs(Controller *controller, Scheduler *scheduler)
{
    const QueuedJob *end = controller->tested.items + controller->tested.count;
    const QueuedJob *fitting = controller->tested.items;
    int64_t most = controller->parameters.bf_max_job_start;
    for (const QueuedJob *job = fitting; job < end && !scheduler->failure; job++) {
        while (fitting < end && !fits(controller, scheduler, *fitting))
            fitting++;
        if (fitting == end || (most && controller->started_count == (size_t)most))
            return;
        if (!controller->plan.count)
            controller->running_before = scheduler->running.count;
        if (fitting == job)
            controller_start(controller, scheduler, *fitting++);
        else if (is_open(controller, scheduler, *job))
            reserve(controller, scheduler, *job);
    }
}

void backfill_run(Controller *controller, Scheduler *scheduler)
{
    bool is_same = list_jobs(controller, scheduler);
    controller->backfilled_at = controller->priorities.now;
    if (is_same && !controller->backfill_is_stale && scheduler->now < controller->window_opens)
        return;
    controller->backfill_is_stale = false;
    controller->window_opens = TIME_NEVER;
    if (controller->tested.count)
        start_jobs(controller, scheduler);
    if (controller->plan.count)
        controller->first_reserved =
            (PendingReason){controller->plan.items->request, controller->plan.items->from};
    controller_end_run(controller, scheduler);
}

void backfill_plan(Controller *controller, Scheduler *scheduler)
{
    Time window_opens = controller->window_opens;
    controller->backfill_is_stale |= !list_jobs(controller, scheduler);
    for (size_t i = 0; i < controller->tested.count && !scheduler->failure; i++)
        reserve(controller, scheduler, controller->tested.items[i]);
    controller->window_opens = window_opens;
    controller->is_planned = true;
}
