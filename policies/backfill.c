/* FCFS, first fit and EASY. They differ in how many of the jobs that cannot start are protected by
 * a reservation, and in whether others may pass them. */
#include <stdlib.h>

#include "policies/precedents.h"

typedef struct {
    size_t count, depth;
    uint64_t planned_at; /* in the news */
    Precedents precedents;
    /* In queue order. Their jobs are out of the queue, so that the next is at its head; but the
     * last at full depth stays in, where it costs nothing: it does not fit, so no search finds it.
     */
    Booking reservations[];
} Plan;

static void *create(const Scheduler *scheduler)
{
    size_t depth = scheduler->policy->reserves == RESERVES_TO_DEPTH
                       ? MIN((size_t)scheduler->rules->reservations, scheduler->table->count)
                       : 1;
    Plan *plan = malloc(sizeof *plan + depth * sizeof(Booking));
    if (plan)
        *plan = (Plan){.depth = depth};
    return plan;
}

/* Grows whenever a plan made afresh could come out otherwise, for the same jobs in the same order.
 */
static uint64_t changes(const Scheduler *scheduler)
{
    return scheduler->news.freed + scheduler->news.disrupted;
}

static void drop_plan(Scheduler *scheduler, Plan *plan)
{
    for (; plan->count; plan->count--) {
        const Booking *last = &plan->reservations[plan->count - 1];
        scheduler_cancel(scheduler, last);
        if (plan->count < plan->depth && !queue_push(scheduler->queue, last->request))
            scheduler->failure = OUT_OF_MEMORY;
    }
    plan->planned_at = changes(scheduler);
    precedents_clear(&plan->precedents);
}

static void reserve(Scheduler *scheduler, Plan *plan, Place head)
{
    Booking *reservation = &plan->reservations[plan->count];
    if (precedents_reserve(&plan->precedents, scheduler, head.request, reservation) &&
        ++plan->count < plan->depth)
        queue_remove(scheduler->queue, head);
}

/* Gives the job left at the head if it is worth a look whether others fit, else NO_REQUEST. */
static inline Place start_heads(Scheduler *scheduler)
{
    while (scheduler_any_may_fit(scheduler)) {
        Place head = queue_head(scheduler->queue);
        if (!scheduler_fits_now(scheduler, head.request))
            return head;
        scheduler_start(scheduler, head);
    }
    return (Place){NO_REQUEST, 0};
}

/* What is free only shrinks, so a job that was passed over does not fit later in the pass either.
 * Taking the first that fits, again and again, therefore equals one walk down the queue. */
static void backfill(Scheduler *scheduler, const Order *order)
{
    for (Place next; (next = scheduler_first_to_fit(scheduler, order)).request != NO_REQUEST;)
        scheduler_start(scheduler, next);
}

static void pass_fcfs(Scheduler *scheduler)
{
    drop_plan(scheduler, scheduler->state);
    start_heads(scheduler);
}

static void pass_first_fit(Scheduler *scheduler)
{
    backfill(scheduler, scheduler->rules->order);
}

/* Reservations are made only while some job could still start: the rest of the plan would change
 * nothing. `witness` is such a job, and is searched for again only when it no longer is one. */
static void pass_easy(Scheduler *scheduler)
{
    const Order *order = scheduler->rules->order;
    Plan *plan = scheduler->state;
    RequestId witness = NO_REQUEST;
    if (order || plan->planned_at != changes(scheduler))
        drop_plan(scheduler, plan);
    while (plan->count < plan->depth && !scheduler->failure) {
        Place head = start_heads(scheduler);
        if (head.request == NO_REQUEST)
            return;
        if (plan->count &&
            (witness == NO_REQUEST || scheduler_job_state(scheduler, witness) != JOB_PENDING ||
             !scheduler_fits_now(scheduler, witness)) &&
            (witness = scheduler_first_to_fit(scheduler, order).request) == NO_REQUEST)
            return;
        reserve(scheduler, plan, head);
    }
    backfill(scheduler, scheduler->rules->backfill_order);
}

/* One reservation follows each job that a mode widens; several are planned once in a pass. */
static const Plan *whole_plan(Scheduler *scheduler)
{
    Plan *plan = scheduler->state;
    if (scheduler->rules->reservations == 1 && plan->planned_at != changes(scheduler))
        drop_plan(scheduler, plan);
    precedents_clear(&plan->precedents); /* a job that is widened ends sooner, which frees time */
    while (plan->count < plan->depth && scheduler->queue->length && !scheduler->failure)
        reserve(scheduler, plan, queue_head(scheduler->queue));
    return plan;
}

static Time slack(Scheduler *scheduler, int32_t nodes)
{
    whole_plan(scheduler);
    return scheduler_slack(scheduler, nodes);
}

static PendingReason pending_behind_head(Scheduler *scheduler, RequestId request)
{
    (void)request;
    return (PendingReason){queue_head(scheduler->queue).request, TIME_NONE};
}

static PendingReason pending_behind_plan(Scheduler *scheduler, RequestId request)
{
    const Plan *plan = whole_plan(scheduler);
    const Booking *cause = plan->reservations;
    for (size_t i = 0; i < plan->count; i++)
        cause = plan->reservations[i].request == request ? &plan->reservations[i] : cause;
    return plan->count ? (PendingReason){cause->request, cause->from}
                       : (PendingReason){NO_REQUEST, TIME_NONE};
}

static PendingReason pending_by_itself(Scheduler *scheduler, RequestId request)
{
    (void)scheduler;
    return (PendingReason){request, TIME_NONE};
}

const Policy policy_fcfs = {.name = "fcfs",
                            .pass = pass_fcfs,
                            .slack = slack,
                            .pending_reason = pending_behind_head,
                            .create = create,
                            .destroy = free,
                            .shortcut = SHORTCUT_FCFS};

const Policy policy_easy = {.name = "easy",
                            .pass = pass_easy,
                            .slack = slack,
                            .pending_reason = pending_behind_plan,
                            .create = create,
                            .destroy = free,
                            .reserves = RESERVES_TO_DEPTH,
                            .backfills = true,
                            .shortcut = SHORTCUT_EASY};

const Policy policy_first_fit = {.name = "first-fit",
                                 .pass = pass_first_fit,
                                 .pending_reason = pending_by_itself,
                                 .shortcut = SHORTCUT_FIRST_FIT};
