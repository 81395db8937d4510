/* Conservative backfilling: every waiting job holds a reservation. One moves later only when nodes
 * go down unannounced: then every job is placed anew.
 *
 * Each early end gives every waiting job the chance to move up, so by its definition the policy
 * takes time that is quadratic in the queue. What follows only makes most of those chances cheap.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "policies/precedents.h"

typedef struct {
    Booking booking;
    int64_t tier;
    double rank;
} Waiting;

typedef struct {
    Waiting *waiting; /* in queue order as of the last compression, and then the later arrivals */
    size_t count;
    Time first_start;    /* among them */
    News news;           /* as of the last pass */
    uint64_t loosenings; /* the same */
    bool settled;        /* no time has been freed since each job was placed */
    bool by_arrival;     /* they are in that order */
} Plan;

static void destroy(void *state)
{
    bulk_free(((Plan *)state)->waiting);
    free(state);
}

static void *create(const Scheduler *scheduler)
{
    Plan *plan = malloc(sizeof *plan);
    Waiting *waiting = plan ? BULK_NEW(Waiting, scheduler->table->count) : NULL;
    if (!waiting) {
        free(plan);
        return NULL;
    }
    *plan = (Plan){waiting, .first_start = TIME_NEVER, .by_arrival = true};
    return plan;
}

static int by_priority(const void *first, const void *second)
{
    const Waiting *a = first;
    const Waiting *b = second;
    if (a->tier != b->tier)
        return COMPARE(b->tier, a->tier);
    return goes_before((Priority){a->rank, a->booking.request},
                       (Priority){b->rank, b->booking.request})
               ? -1
               : 1;
}

static void put_in_order(Scheduler *scheduler, Waiting *jobs, size_t count)
{
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        jobs[i].rank = scheduler_priority(scheduler, jobs[i].booking.request).rank;
        jobs[i].tier = scheduler_tier(scheduler, jobs[i].booking.request);
        is_sorted &= !i || by_priority(&jobs[i - 1], &jobs[i]) < 0;
    }
    if (!is_sorted)
        qsort(jobs, count, sizeof *jobs, by_priority);
}

/* A job that slides leaves free only the part of its old place that its new one does not cover. */
static Time freed_from(const Booking *moved, Time old_start)
{
    return MAX(old_start, moved->until);
}

/* Arrays of like jobs are common, and if one of them stays, so do those that start with it. */
static Waiting *last_twin(Waiting *job, const Waiting *end)
{
    while (job + 1 < end && bookings_are_twins(&job->booking, &job[1].booking))
        job++;
    return job;
}

static void compress(Scheduler *scheduler, Plan *plan)
{
    const Waiting *end = plan->waiting + plan->count;
    Precedents precedents;
    precedents_clear(&precedents);
    if (scheduler->rules->order || scheduler->admission || !plan->by_arrival)
        put_in_order(scheduler, plan->waiting, plan->count);
    plan->by_arrival = plan->settled = true;
    plan->first_start = TIME_NEVER;
    for (Waiting *job = plan->waiting; job < end; job++) {
        Booking *booking = &job->booking;
        Time old_start = booking->from;
        bool moved = scheduler_move_up(scheduler, booking,
                                       precedents_hint(&precedents, booking_need(booking)));
        precedents_note(&precedents, booking);
        plan->first_start = MIN(plan->first_start, booking->from);
        if (moved)
            precedents_note_freed(&precedents, freed_from(booking, old_start));
        else
            job = last_twin(job, end);
        plan->settled &= !moved;
    }
}

/* Reserves for the jobs from `first` on, which have no reservation. */
static void place(Scheduler *scheduler, Plan *plan, size_t first)
{
    Precedents precedents;
    precedents_clear(&precedents);
    if (plan->count - first > 1)
        put_in_order(scheduler, plan->waiting + first, plan->count - first);
    for (Waiting *job = plan->waiting + first; job < plan->waiting + plan->count; job++) {
        if (!precedents_reserve(&precedents, scheduler, job->booking.request, &job->booking))
            return;
        plan->first_start = MIN(plan->first_start, job->booking.from);
    }
}

/* Of the jobs from `first` on; the earliest start of those before it is known. */
static void start_due_jobs(Scheduler *scheduler, Plan *plan, size_t first, Time first_start)
{
    Waiting *kept = plan->waiting + first;
    for (const Waiting *job = kept; job < plan->waiting + plan->count; job++) {
        if (job->booking.from == scheduler->now) {
            scheduler_start_reserved(scheduler, &job->booking);
            continue;
        }
        first_start = MIN(first_start, job->booking.from);
        *kept++ = *job;
    }
    plan->count = (size_t)(kept - plan->waiting);
    plan->first_start = first_start;
}

/* Whether any has started. */
static bool start_beside_others(Scheduler *scheduler, Plan *plan)
{
    size_t before = plan->count;
    plan->count = 0;
    plan->first_start = TIME_NEVER;
    for (const Waiting *job = plan->waiting; job < plan->waiting + before; job++) {
        if (scheduler_start_early(scheduler, &job->booking))
            continue;
        plan->first_start = MIN(plan->first_start, job->booking.from);
        plan->waiting[plan->count++] = *job;
    }
    return plan->count < before;
}

/* A job that starts on halves gives up its reservation, which lets the others move up. */
static void fill_halves(Scheduler *scheduler, Plan *plan)
{
    while (!scheduler->failure &&
           ((scheduler_has_free_halves(scheduler) && start_beside_others(scheduler, plan)) ||
            scheduler->news.early != plan->news.early)) {
        plan->news = scheduler->news;
        compress(scheduler, plan);
        start_due_jobs(scheduler, plan, 0, TIME_NEVER);
    }
}

static void take_newcomers(const Scheduler *scheduler, Plan *plan)
{
    for (size_t i = 0; i < scheduler->newcomers.count; i++) {
        RequestId request = scheduler->newcomers.items[i];
        plan->by_arrival &=
            !plan->count || plan->waiting[plan->count - 1].booking.request < request;
        plan->waiting[plan->count++].booking.request = request;
    }
}

static void pass(Scheduler *scheduler)
{
    Plan *plan = scheduler->state;
    size_t placed = plan->count;
    uint64_t loosenings = resources_loosenings(&scheduler->resources);
    plan->settled &= scheduler->news.early == plan->news.early && loosenings == plan->loosenings;
    plan->loosenings = loosenings;
    if (scheduler->news.disrupted != plan->news.disrupted) {
        while (placed)
            scheduler_cancel(scheduler, &plan->waiting[--placed].booking);
        plan->first_start = TIME_NEVER;
    } else if (scheduler->ended_now && !plan->settled) {
        compress(scheduler, plan);
    }
    plan->news = scheduler->news;
    Time before = plan->first_start;
    take_newcomers(scheduler, plan);
    place(scheduler, plan, placed);
    if (before == scheduler->now && !scheduler->failure)
        start_due_jobs(scheduler, plan, 0, TIME_NEVER);
    else if (plan->first_start == scheduler->now && !scheduler->failure)
        start_due_jobs(scheduler, plan, placed, before);
    if (scheduler->guests)
        fill_halves(scheduler, plan);
    scheduler->wake = plan->first_start;
}

static PendingReason pending_reason(Scheduler *scheduler, RequestId request)
{
    const Plan *plan = scheduler->state;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->waiting[i].booking.request == request)
            return (PendingReason){request, plan->waiting[i].booking.from};
    return (PendingReason){NO_REQUEST, TIME_NONE};
}

const Policy policy_conservative = {.name = "conservative",
                                    .pass = pass,
                                    .pending_reason = pending_reason,
                                    .create = create,
                                    .destroy = destroy,
                                    .reserves = RESERVES_EVERY_JOB,
                                    .has_own_queue = true};
