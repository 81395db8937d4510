#include "policies/slurm/backfill.h"

#include <string.h>

#include "base/memory.h"

/* One way down the queue. */
typedef struct {
    size_t count; /* of the jobs tested so far */
    uint32_t by_partition[MOST_PARTITIONS];
} Walk;

/* A search in no order for a job that could still start. */
typedef struct {
    size_t next_head;
    QueuedJob job; /* at which it stands; with NO_ENTRY, between two cohorts */
    int64_t tests_left;
} Witness;

static void begin_walk(Controller *controller, Walk *walk)
{
    walk->count = 0;
    if (controller->parameters.bf_max_job_part)
        memset(walk->by_partition, 0, sizeof walk->by_partition);
    if (controller->tests_by_user)
        memset(controller->tests_by_user, 0, controller->user_capacity * sizeof(uint32_t));
    pending_begin_walk(&controller->pending, &controller->priorities);
}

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

/* The next job to test; false if there is none. */
static bool next_job(Controller *controller, Scheduler *scheduler, Walk *walk, QueuedJob *job)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Pending *pending = &controller->pending;
    int64_t most = parameters->bf_max_job_part;
    for (Turn turn; walk->count < (size_t)parameters->bf_max_job_test && !scheduler->failure &&
                    pending_next(pending, &controller->priorities, &turn);) {
        *job = queued_job(pending, turn);
        if (!job_is_pending(scheduler, *job))
            continue;
        if (job_is_at_limit(scheduler, *job) ||
            (most && walk->by_partition[job->partition] >= most) ||
            !admit_user(controller, scheduler, pending_traits(pending, turn)->user)) {
            pending_leave_cohort(pending);
            continue;
        }
        if (most)
            walk->by_partition[job->partition]++;
        if (!scheduler_lacks_licence(scheduler, job->request)) {
            walk->count++;
            return true;
        }
    }
    return false;
}

/* Slurm rounds a reservation's start down to `bf_resolution`, and a job must end before that. It
 * comes to the same if the job's end is rounded up instead, and then no nodes count twice. */
static bool fits(const Controller *controller, Scheduler *scheduler, QueuedJob job)
{
    Time resolution = controller->parameters.bf_resolution;
    if (scheduler->requests[job.request].nodes > resources_widest(&scheduler->resources))
        return false;
    Booking wanted = scheduler_wanted(scheduler, job.request);
    if (controller->plan.count)
        wanted.until += resolution - wanted.until % resolution;
    scheduler_confine(scheduler, job.request, job.partition);
    return scheduler_booking_fits(scheduler, &wanted);
}

/* Moves on to the next cohort that is narrow enough and at no limit; false if there is none. */
static bool enter_cohort(const Pending *pending, const Scheduler *scheduler, Witness *witness)
{
    int32_t widest = resources_widest(&scheduler->resources);
    while (witness->next_head < pending->heads.count) {
        Turn head = pending->heads.items[witness->next_head++];
        if (pending_traits(pending, head)->width > widest)
            continue;
        witness->job = queued_job(pending, head);
        if (!job_is_at_limit(scheduler, witness->job))
            return true;
    }
    witness->job.entry = NO_ENTRY;
    return false;
}

/* What is free only shrinks during a run, so a job that has failed to fit is not tested again. In a
 * queue so long that the search would cost more than the rest of the run, it says yes. */
static bool any_may_fit(const Controller *controller, Scheduler *scheduler, Witness *witness)
{
    const Entry *entries = controller->pending.entries;
    QueuedJob *job = &witness->job;
    for (; witness->tests_left; witness->tests_left--) {
        if (job->entry == NO_ENTRY && !enter_cohort(&controller->pending, scheduler, witness))
            return false;
        job->request = entries[job->entry].request;
        if (job_is_pending(scheduler, *job) && fits(controller, scheduler, *job))
            break;
        job->entry = entries[job->entry].next;
    }
    return true;
}

/* Rounding outward makes a reservation longer by about one `bf_resolution`. */
static void reserve(Controller *controller, Scheduler *scheduler, QueuedJob job)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Booking reservation = scheduler_wanted(scheduler, job.request);
    reservation.until += parameters->bf_resolution;
    scheduler_confine(scheduler, job.request, job.partition);
    if (scheduler_reserve_by(scheduler, &reservation, scheduler->now + parameters->bf_window)) {
        ranges_fill_reservation(scheduler, &reservation);
        scheduler_list_booking(scheduler, &controller->plan, &reservation);
    } else {
        controller->window_opens =
            MIN(controller->window_opens, reservation.from - parameters->bf_window);
    }
}

/* It stops once no job fits, since the rest of the plan would change nothing. */
static void start_jobs(Controller *controller, Scheduler *scheduler)
{
    const SchedulerParameters *parameters = &controller->parameters;
    Witness witness = {.job.entry = NO_ENTRY, .tests_left = 4 * parameters->bf_max_job_test};
    Walk walk;
    QueuedJob job;
    controller->tested.count = 0;
    begin_walk(controller, &walk);
    while (any_may_fit(controller, scheduler, &witness) &&
           next_job(controller, scheduler, &walk, &job)) {
        scheduler_list_request(scheduler, &controller->tested, job.entry);
        if (!controller->plan.count)
            controller->running_before = scheduler->running.count;
        if (!fits(controller, scheduler, job)) {
            reserve(controller, scheduler, job);
            continue;
        }
        scheduler->resolution = controller->plan.count ? parameters->bf_resolution : 0;
        controller_start(controller, scheduler, job);
        scheduler->resolution = 0;
        if (controller->started_count == (size_t)parameters->bf_max_job_start)
            return;
    }
}

/* Whether the queue begins with the jobs that the last run tested. */
static bool begins_as_before(Controller *controller, Scheduler *scheduler)
{
    Walk walk;
    QueuedJob job;
    begin_walk(controller, &walk);
    for (size_t i = 0; i < controller->tested.count; i++)
        if (!next_job(controller, scheduler, &walk, &job) ||
            job.entry != controller->tested.items[i])
            return false;
    return true;
}

void backfill_run(Controller *controller, Scheduler *scheduler)
{
    controller->backfilled_at = controller->priorities.now;
    if (!controller->backfill_is_stale && scheduler->now < controller->window_opens &&
        begins_as_before(controller, scheduler))
        return;
    controller->backfill_is_stale = false;
    controller->window_opens = TIME_NEVER;
    start_jobs(controller, scheduler);
    if (controller->plan.count)
        controller->first_reserved =
            (PendingReason){controller->plan.items->request, controller->plan.items->from};
    controller_end_run(controller, scheduler);
}

void backfill_plan(Controller *controller, Scheduler *scheduler)
{
    Time window_opens = controller->window_opens;
    Walk walk;
    begin_walk(controller, &walk);
    for (QueuedJob job; next_job(controller, scheduler, &walk, &job);)
        reserve(controller, scheduler, job);
    controller->window_opens = window_opens;
    controller->is_planned = true;
}
