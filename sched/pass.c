#include "sched/pass.h"

#include "sched/guest_gaps.h"
#include "sched/ranking.h"

/* The queue knows a job's estimate of its work, and a gap is time on the machine. */
static inline void find_gaps(Scheduler *scheduler, size_t class_id, Search *search)
{
    Checkpoints checkpoints = scheduler->rules->checkpoints;
    Gaps gaps = scheduler->guests ? guests_gaps(scheduler, class_id)
                                  : resources_gaps(&scheduler->resources, class_id,
                                                   queue_narrowest(scheduler->queue));
    for (size_t i = 0; checkpoints.interval && i < gaps.count; i++)
        gaps.items[i].length = checkpoints_work_within(checkpoints, MAX(gaps.items[i].length, 0));
    search->gaps = gaps.items;
    search->gap_count = gaps.count;
}

static RequestId search_each_class(Scheduler *scheduler, Search *search)
{
    QueueTree *tree = scheduler->queue->tree;
    Priority best = LAST_OF_ALL;
    const Vectors *vectors = scheduler->resources.vectors;
    size_t count = vectors ? vectors->classes.count : scheduler->guests->class_count;
    for (size_t class_id = 0; class_id < count; class_id++) {
        if (queue_tree_class_is_empty(tree, class_id))
            continue;
        find_gaps(scheduler, class_id, search);
        if (search->gap_count)
            best = queue_tree_find_in_class(tree, class_id, search, best);
    }
    return best.request;
}

static RequestId search_sections(Scheduler *scheduler, Search *search)
{
    const Sections *sections = &scheduler->admission->sections;
    Finding best = NOTHING_FOUND;
    for (uint64_t left = sections_summary(sections)->classes; left; left &= left - 1) {
        find_gaps(scheduler, (size_t)__builtin_ctzll(left), search);
        if (search->gap_count)
            best = sections_find(sections, left & -left, search, best);
    }
    return best.priority.request;
}

/* In a short queue, a look at a few jobs too many costs less than telling the classes apart. */
Place scheduler_first_to_fit(Scheduler *scheduler, const Order *order)
{
    bool has_classes = scheduler->resources.vectors || scheduler->guests;
    Search search = {scheduler, order, .accepts = has_classes ? scheduler_fits_now : NULL};
    if (!scheduler_any_may_fit(scheduler))
        return (Place){NO_REQUEST, 0};
    if (scheduler->admission)
        return (Place){search_sections(scheduler, &search), 0};
    if (has_classes && scheduler->queue->indexed)
        return (Place){search_each_class(scheduler, &search), 0};
    find_gaps(scheduler, ALL_CLASSES, &search);
    return search.gap_count ? queue_search(scheduler->queue, &search) : (Place){NO_REQUEST, 0};
}

static inline bool try_start(Scheduler *scheduler, RequestId request)
{
    Booking booking = scheduler_wanted(scheduler, request);
    if (scheduler->admission && !restrictions_allow(scheduler, request))
        return false;
    if (scheduler->guests)
        return guests_try_start(scheduler, request);
    if (!resources_place_now(&scheduler->resources, &booking))
        return false;
    resources_hold(&scheduler->resources, &booking);
    scheduler_note_start(scheduler, &booking);
    return true;
}

/* For a job that has started, once it is out of the queue. */
static inline void fill_range(Scheduler *scheduler, RequestId request)
{
    if (scheduler->rules->ranges && !ranges_wait_for_pass(scheduler->policy))
        ranges_fill(scheduler, request);
}

void scheduler_start(Scheduler *scheduler, Place place)
{
    queue_remove(scheduler->queue, place);
    if (try_start(scheduler, place.request))
        fill_range(scheduler, place.request);
    else
        scheduler_list_request(scheduler, &scheduler->passed_over, place.request);
}

/* A policy that has set a job aside cannot know that its limits or its partition bar it. */
static void refuse(Scheduler *scheduler, RequestId request)
{
    if (scheduler->admission && !scheduler->policy->has_own_queue)
        scheduler_list_request(scheduler, &scheduler->passed_over, request);
    else if (!scheduler->failure)
        scheduler->failure = "the policy started a job that does not fit";
}

void scheduler_start_request(Scheduler *scheduler, RequestId request)
{
    if (try_start(scheduler, request))
        fill_range(scheduler, request);
    else
        refuse(scheduler, request);
}

RequestId scheduler_start_from_head(Scheduler *scheduler)
{
    Place head;
    while ((head = queue_head(scheduler->queue)).request != NO_REQUEST &&
           try_start(scheduler, head.request)) {
        queue_remove(scheduler->queue, head);
        fill_range(scheduler, head.request);
    }
    return head.request;
}

bool scheduler_reserve_booking(Scheduler *scheduler, Booking *reservation, Time hint)
{
    if (scheduler->admission)
        restrictions_plan(scheduler, reservation->request);
    if (!scheduler->reservations_left--)
        scheduler->failure = "the policy holds more reservations than its `reserves` states";
    else if (!(claims_apply(scheduler, reservation->request)
                   ? claims_reserve(scheduler, reservation, TIME_NEVER)
                   : resources_reserve(&scheduler->resources, reservation, hint)))
        scheduler->failure = CLOCK_OVERFLOW;
    return !scheduler->failure;
}

/* By count, a place can be found without booking it. */
bool scheduler_reserve_by(Scheduler *scheduler, Booking *reservation, Time latest)
{
    Resources *resources = &scheduler->resources;
    Time length = reservation->until - reservation->from;
    if (claims_apply(scheduler, reservation->request)) {
        if (scheduler->admission)
            restrictions_plan(scheduler, reservation->request);
        bool is_booked = claims_reserve(scheduler, reservation, latest);
        scheduler->reservations_left -= is_booked;
        return is_booked;
    }
    if (resources->vectors) {
        if (!scheduler_reserve_booking(scheduler, reservation, 0))
            return false;
        if (reservation->from > latest)
            scheduler_cancel(scheduler, reservation);
        return reservation->from <= latest;
    }
    reservation->from = counts_find(&resources->counts, reservation->nodes, length, 0);
    if (reservation->from > latest || reservation->from >= CLOCK_LIMIT)
        return false;
    reservation->until = reservation->from + length;
    scheduler->reservations_left--;
    counts_book(&resources->counts, reservation, 1);
    return true;
}

bool scheduler_withhold(Scheduler *scheduler, size_t partition, Booking *nodes)
{
    *nodes = (Booking){scheduler->now, scheduler->now + 1, .request = NO_REQUEST};
    if (!resources_withhold(&scheduler->resources, nodes, partition))
        return false;
    scheduler->reservations_left--;
    return true;
}

static bool is_barred(Scheduler *scheduler, const Booking *reservation)
{
    return scheduler->site->layout.differ
               ? scheduler_limit(scheduler, reservation->request,
                                 reservation->allocation->partition) != NULL
               : !restrictions_allow(scheduler, reservation->request);
}

void scheduler_start_reserved(Scheduler *scheduler, const Booking *reservation)
{
    if (scheduler->admission && is_barred(scheduler, reservation)) {
        scheduler_cancel(scheduler, reservation);
        refuse(scheduler, reservation->request);
        return;
    }
    scheduler->reservations_left++;
    if (scheduler->guests) {
        if (scheduler->admission)
            restrictions_plan(scheduler, reservation->request);
        guests_start_reserved(scheduler, reservation);
        return;
    }
    resources_begin(&scheduler->resources, reservation);
    scheduler_note_start(scheduler, reservation);
    fill_range(scheduler, reservation->request);
}

bool scheduler_start_early(Scheduler *scheduler, const Booking *reservation)
{
    if (!scheduler_has_free_halves(scheduler) ||
        (scheduler->admission && !restrictions_allow(scheduler, reservation->request)) ||
        !guests_start_early(scheduler, reservation))
        return false;
    scheduler->reservations_left++;
    return true;
}

Shadow scheduler_earliest_start(Scheduler *scheduler, RequestId request)
{
    Booking wanted = scheduler_wanted(scheduler, request);
    if (scheduler->admission)
        restrictions_plan(scheduler, request);
    return resources_earliest(&scheduler->resources, &wanted);
}

Time scheduler_slack(Scheduler *scheduler, int32_t nodes)
{
    return checkpoints_work_within(scheduler->rules->checkpoints,
                                   resources_slack(&scheduler->resources, nodes));
}

/* A policy's own slack may know nothing of partitions. */
static bool has_slack(Scheduler *scheduler, RequestId request, int32_t nodes, Time length)
{
    Time (*slack)(Scheduler *, int32_t) = scheduler->policy->slack;
    int32_t added = nodes - scheduler->requests[request].nodes;
    if (!scheduler->admission)
        return length <= (slack ? slack : scheduler_slack)(scheduler, added);
    resources_confine_slack(&scheduler->resources, scheduler_partition_of(scheduler, request));
    bool may = admission_may_widen(scheduler->admission, request, nodes) &&
               (!slack || length <= slack(scheduler, added)) &&
               length <= scheduler_slack(scheduler, added);
    resources_confine_slack(&scheduler->resources, NO_PARTITION);
    return may;
}

/* The slack comes first, since a policy may make its reservations only when it is asked for that.
 */
bool scheduler_may_widen(Scheduler *scheduler, RequestId request, int32_t nodes, Time length)
{
    return has_slack(scheduler, request, nodes, length) &&
           resources_may_spread(&scheduler->resources, scheduler_booking(scheduler, request), nodes,
                                (Time)checkpoints_stretch(scheduler->rules->checkpoints, length));
}

const char *scheduler_obstacle(Scheduler *scheduler, RequestId request)
{
    if (scheduler->admission)
        restrictions_plan(scheduler, request);
    return resources_obstacle(&scheduler->resources, request);
}

int64_t scheduler_tier(const Scheduler *scheduler, RequestId request)
{
    const Admission *admission = scheduler->admission;
    return admission ? admission->sections.items[admission->cohort_of[request]].tier : 0;
}

Priority scheduler_priority(Scheduler *scheduler, RequestId request)
{
    const Order *order = scheduler->rules->order;
    if (!order)
        return (Priority){(double)-scheduler_tier(scheduler, request), request};
    return (Priority){ranking_of(order, scheduler, request), request};
}
