/* FCFS, first fit and EASY. They differ in how many of the jobs that cannot start are protected by
 * a reservation, and in whether others may pass them. Each partition has as many of those as a
 * machine without partitions would. */
#include <stdlib.h>
#include <string.h>

#include "policies/precedents.h"

typedef struct {
    Booking booking;
    Blockage blockage; /* beside the reservations before it */
} Reservation;

typedef struct {
    size_t count, depth;
    bool by_partition; /* the depth is then for each, and no job with a reservation is in the queue
                        */
    News news;         /* as of when it was last cut */
    Precedents precedents;
    /* In queue order. Their jobs are out of the queue, so that the next is at its head; but the
     * last at full depth stays in, where it costs nothing: it does not fit, so no search finds it.
     */
    Reservation reservations[];
} Plan;

static void *create(const Scheduler *scheduler)
{
    size_t depth = scheduler->policy->reserves == RESERVES_TO_DEPTH
                       ? MIN((size_t)scheduler->rules->reservations, scheduler->table->count)
                       : 1;
    size_t partitions = scheduler->site ? scheduler->site->layout.count : 1;
    Plan *plan = malloc(sizeof *plan +
                        MIN(depth * partitions, scheduler->table->count + 1) * sizeof(Reservation));
    if (plan)
        *plan = (Plan){.depth = depth, .by_partition = partitions > 1};
    return plan;
}

/* Whether anything has happened but that jobs have arrived, started and ended. Where jobs run on
 * halves, each of those changes the partners that a plan can count on, and where they have ranges,
 * what is reserved for them. */
static inline bool is_upset(const Scheduler *scheduler, const Plan *plan)
{
    return plan->news.disrupted != scheduler->news.disrupted ||
           plan->news.unsettled != scheduler->news.unsettled || scheduler->guests ||
           scheduler->rules->ranges;
}

/* Whether planning afresh, in the same order, would give the same. Most ends leave a lone
 * reservation as it is. */
static inline bool is_current(const Scheduler *scheduler, const Plan *plan)
{
    return !is_upset(scheduler, plan) &&
           (plan->news.freed == scheduler->news.freed ||
            (plan->count == plan->depth && resources_reservation_stands(&scheduler->resources)));
}

/* The number of the first reservations that planning afresh in order of arrival would repeat. It
 * must be asked in each pass after something was freed, for it keeps the blockages up. */
static size_t count_unmoved(const Scheduler *scheduler, Plan *plan)
{
    size_t count = 0;
    if (is_upset(scheduler, plan))
        return 0;
    for (Reservation *each = plan->reservations; count < plan->count; count++, each++) {
        if (scheduler->freed.until > each->blockage.first)
            each->blockage.lacking -= scheduler->freed.nodes;
        if (each->blockage.lacking <= 0 || each->booking.from <= scheduler->now)
            break;
    }
    return count;
}

static void cut_plan(Scheduler *scheduler, Plan *plan, size_t kept)
{
    for (; plan->count > kept; plan->count--) {
        const Booking *last = &plan->reservations[plan->count - 1].booking;
        scheduler_cancel(scheduler, last);
        if ((plan->count < plan->depth || plan->by_partition) &&
            !queue_push(scheduler->queue, last->request))
            scheduler->failure = OUT_OF_MEMORY;
    }
    plan->news = scheduler->news;
    precedents_clear(&plan->precedents);
}

static void reserve(Scheduler *scheduler, Plan *plan, Place head)
{
    Reservation *added = &plan->reservations[plan->count];
    if (!precedents_reserve(&plan->precedents, scheduler, head.request, &added->booking))
        return;
    ranges_fill_reservation(scheduler, &added->booking);
    if (scheduler->rules->order || scheduler->guests || scheduler->rules->ranges)
        added->blockage = (Blockage){0};
    else if (plan->count && bookings_are_twins(&added[-1].booking, &added->booking))
        added->blockage = added[-1].blockage;
    else
        added->blockage = resources_blockage(&scheduler->resources, &added->booking);
    if (++plan->count < plan->depth || plan->by_partition)
        queue_remove(scheduler->queue, head);
}

/* Gives the job left at the head if it is worth a look whether others fit, else NO_REQUEST. */
static inline Place start_heads(Scheduler *scheduler, const Plan *plan)
{
    while (scheduler_any_may_fit(scheduler)) {
        Place head = queue_head(scheduler->queue);
        if (precedents_hint_for(&plan->precedents, scheduler, head.request) > scheduler->now ||
            !scheduler_fits_now(scheduler, head.request))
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
    cut_plan(scheduler, scheduler->state, 0);
    start_heads(scheduler, scheduler->state);
}

static void pass_first_fit(Scheduler *scheduler)
{
    backfill(scheduler, scheduler->rules->order);
}

/* A job's reservation counts in all its partitions. Those that have their share are passed over,
 * and their other jobs can only backfill. */
static void plan_partitions(Scheduler *scheduler, Plan *plan, bool may_start)
{
    size_t reserved[MOST_PARTITIONS];
    PartitionSet full = NO_PARTITIONS;
    memset(reserved, 0, scheduler->site->layout.count * sizeof *reserved);
    while (scheduler->queue->length && !scheduler->failure) {
        Place head = queue_head(scheduler->queue);
        if (may_start && scheduler_fits_now(scheduler, head.request)) {
            scheduler_start(scheduler, head);
            continue;
        }
        PartitionSet own = scheduler_partitions(scheduler, head.request);
        reserve(scheduler, plan, head);
        EACH_PARTITION (partition, &own)
            if (++reserved[partition] == plan->depth)
                partition_set_add(&full, partition);
        scheduler_hide(scheduler, full);
    }
    scheduler_hide(scheduler, NO_PARTITIONS);
}

static void pass_easy_by_partition(Scheduler *scheduler, Plan *plan)
{
    cut_plan(scheduler, plan, 0);
    if (scheduler_first_to_fit(scheduler, scheduler->rules->order).request == NO_REQUEST)
        return;
    plan_partitions(scheduler, plan, true);
    backfill(scheduler, scheduler->rules->backfill_order);
}

/* Whether some job could still start. `witness` was one, and is searched for again only when it no
 * longer is. */
static bool has_witness(Scheduler *scheduler, RequestId *witness)
{
    if (*witness == NO_REQUEST || scheduler_job_state(scheduler, *witness) != JOB_PENDING ||
        !scheduler_fits_now(scheduler, *witness))
        *witness = scheduler_first_to_fit(scheduler, scheduler->rules->order).request;
    return *witness != NO_REQUEST;
}

/* Once no job can start, the rest of the plan would change nothing, and is left for later. A look
 * at that costs as much as a reservation, so in a long plan only every so many are followed by one.
 */
enum { RESERVATIONS_A_LOOK = 8 };

static void pass_easy(Scheduler *scheduler)
{
    Plan *plan = scheduler->state;
    RequestId witness = NO_REQUEST;
    if (plan->by_partition) {
        pass_easy_by_partition(scheduler, plan);
        return;
    }
    if (scheduler->rules->order || !is_current(scheduler, plan))
        cut_plan(scheduler, plan, count_unmoved(scheduler, plan));
    while (plan->count < plan->depth && !scheduler->failure) {
        Place head = start_heads(scheduler, plan);
        if (head.request == NO_REQUEST)
            return;
        bool looks = plan->count && (witness == NO_REQUEST || plan->count < RESERVATIONS_A_LOOK ||
                                     plan->count % RESERVATIONS_A_LOOK == 0);
        if (looks && !has_witness(scheduler, &witness))
            return;
        reserve(scheduler, plan, head);
    }
    backfill(scheduler, scheduler->rules->backfill_order);
}

/* One reservation follows each job that a mode widens; several are planned once in a pass. */
static const Plan *whole_plan(Scheduler *scheduler)
{
    Plan *plan = scheduler->state;
    if (scheduler->rules->reservations == 1 && !is_current(scheduler, plan))
        cut_plan(scheduler, plan, 0);
    precedents_clear(&plan->precedents); /* a job that is widened ends sooner, which frees time */
    if (plan->by_partition && !plan->count)
        plan_partitions(scheduler, plan, false);
    while (!plan->by_partition && plan->count < plan->depth && scheduler->queue->length &&
           !scheduler->failure)
        reserve(scheduler, plan, queue_head(scheduler->queue));
    return plan;
}

static Time slack(Scheduler *scheduler, int32_t nodes)
{
    whole_plan(scheduler);
    return scheduler_slack(scheduler, nodes);
}

static bool share_a_node(const Scheduler *scheduler, RequestId one, RequestId other)
{
    PartitionSet own = scheduler_partitions(scheduler, one);
    PartitionSet near = scheduler->site ? layout_neighbours(&scheduler->site->layout,
                                                            scheduler_partitions(scheduler, other))
                                        : own;
    return partition_sets_meet(&own, &near);
}

/* The job's own reservation, or else the first that could be in its way. */
static PendingReason pending_behind_plan(Scheduler *scheduler, RequestId request)
{
    const Plan *plan = whole_plan(scheduler);
    PendingReason reason = {NO_REQUEST, TIME_NONE};
    for (const Reservation *at = plan->reservations; at < plan->reservations + plan->count; at++)
        if (at->booking.request == request ||
            (reason.request == NO_REQUEST && share_a_node(scheduler, request, at->booking.request)))
            reason = (PendingReason){at->booking.request, at->booking.from};
    return reason;
}

static PendingReason pending_behind_head(Scheduler *scheduler, RequestId request)
{
    const Plan *plan = scheduler->state;
    return (PendingReason){plan->by_partition ? pending_behind_plan(scheduler, request).request
                                              : queue_head(scheduler->queue).request,
                           TIME_NONE};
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
                            .replans = true,
                            .shortcut = SHORTCUT_EASY,
                            .minds_partitions = true};

const Policy policy_first_fit = {.name = "first-fit",
                                 .pass = pass_first_fit,
                                 .pending_reason = pending_by_itself,
                                 .shortcut = SHORTCUT_FIRST_FIT,
                                 .minds_partitions = true};
