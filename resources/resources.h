/* What is free when. There are two implementations: by count, where one number says all, and by
 * vector. The functions here choose between them with one branch that never changes in a replay, so
 * a policy is written once and inlined over both.
 *
 * A booking is either held, which takes it from now until its end, or booked for later. */
#ifndef FRAGSIM_RESOURCES_RESOURCES_H
#define FRAGSIM_RESOURCES_RESOURCES_H

#include "resources/counts/counts.h"
#include "resources/site.h"
#include "resources/vectors/vectors.h"

typedef struct {
    Machine machine;
    const Site *site; /* or NULL */
    const Request *requests;
    size_t request_count;
    size_t most_reservations; /* that the policy holds at once */
    bool reserves_every_job;
    bool has_halves;
} ResourceSettings;

typedef struct {
    Counts counts;
    Vectors *vectors; /* NULL if it is by count */
    int32_t cores_per_node;
    int32_t open_halves; /* of the nodes that are held: see resources/halves.h */
} Resources;

/* False when memory ran out; call resources_free either way. */
bool resources_init(Resources *resources, ResourceSettings settings);
void resources_free(Resources *resources);

/* Whether memory has run out since. */
static inline bool resources_failed(const Resources *resources)
{
    return resources->vectors && vectors_failed(resources->vectors);
}

static inline void resources_advance(Resources *resources, Time now)
{
    if (resources->vectors)
        vectors_advance(resources->vectors, now);
    else
        counts_advance(&resources->counts, now);
}

static inline Time resources_now(const Resources *resources)
{
    return resources->vectors ? resources->vectors->availability.now : resources->counts.now;
}

static inline int64_t resources_free_cores(const Resources *resources)
{
    return resources->vectors ? vectors_free_cores(resources->vectors)
                              : (int64_t)resources->counts.free_nodes * resources->cores_per_node;
}

/* The free cores in whole nodes of the usual size. */
static inline int32_t resources_free_nodes(const Resources *resources)
{
    return resources->vectors
               ? whole_nodes_in(vectors_free_cores(resources->vectors), resources->cores_per_node)
               : resources->counts.free_nodes;
}

/* The same, but only of the real nodes on which nothing runs. */
static inline int32_t resources_idle_nodes(const Resources *resources)
{
    return resources->vectors
               ? whole_nodes_in(vectors_idle_cores(resources->vectors), resources->cores_per_node)
               : resources->counts.free_nodes;
}

/* No job that asks for more nodes can start now. */
static inline int32_t resources_widest(const Resources *resources)
{
    return resources->open_halves +
           (resources->vectors
                ? nodes_within(vectors_free_cores(resources->vectors), resources->cores_per_node)
                : resources->counts.free_nodes);
}

/* From now on a job is placed in one of these. Where the partitions differ, it must come first. */
static inline void resources_confine(Resources *resources, RequestId request,
                                     const PartitionSet *partitions)
{
    if (resources->vectors)
        vectors_confine(resources->vectors, request, partitions);
}

/* Before a job waits, and again if its request has changed. */
static inline void resources_admit(Resources *resources, RequestId request, Time length)
{
    if (resources->vectors)
        vectors_admit(resources->vectors, request, length);
}

/* Whether a job could start now and disturb no booking. */
static inline bool resources_fit_now(Resources *resources, const Booking *wanted)
{
    Time length = wanted->until - wanted->from;
    return resources->vectors ? vectors_fit_now(resources->vectors, wanted->request, length)
                              : counts_fit_now(&resources->counts, wanted->nodes, length);
}

/* The same, and if so it gives the booking its allocation. */
static inline bool resources_place_now(Resources *resources, Booking *wanted)
{
    return resources->vectors ? vectors_place_now(resources->vectors, wanted)
                              : resources_fit_now(resources, wanted);
}

static inline void resources_hold(Resources *resources, const Booking *booking)
{
    if (resources->vectors)
        vectors_hold(resources->vectors, booking);
    else
        counts_hold(&resources->counts, booking, 1);
}

/* Puts the allocation of a booking that is neither held nor booked back into stock. */
static inline void resources_forget(Resources *resources, const Booking *booking)
{
    if (resources->vectors && booking->allocation)
        allocations_return(&resources->vectors->allotter.allocations, booking->allocation);
}

/* The booking can be held again. */
static inline void resources_let_go(Resources *resources, const Booking *booking)
{
    if (resources->vectors)
        vectors_release(resources->vectors, booking);
    else
        counts_hold(&resources->counts, booking, -1);
}

static inline void resources_release(Resources *resources, const Booking *booking)
{
    resources_let_go(resources, booking);
    resources_forget(resources, booking);
}

/* What a slack cannot tell. False if a job that has just started on shared nodes could not move to
 * so many whole ones, or if too few of the free nodes have its node-locked licences. */
static inline bool resources_may_spread(Resources *resources, const Booking *booking, int32_t nodes,
                                        Time length)
{
    return !resources->vectors || vectors_may_spread(resources->vectors, booking, nodes, length);
}

/* Gives a booking that is held more nodes, or another end. False if the nodes are not to be had. */
bool resources_amend(Resources *resources, Booking *booking, int32_t nodes, Time until);

/* Moves a booking to its earliest place that disturbs none, and books it. The caller knows that no
 * such place starts before `hint`. False if none starts before CLOCK_LIMIT. */
static inline bool resources_reserve(Resources *resources, Booking *wanted, Time hint)
{
    if (resources->vectors)
        return vectors_reserve(resources->vectors, wanted, hint) != TIME_NEVER;
    Time length = wanted->until - wanted->from;
    wanted->from = counts_find(&resources->counts, wanted->nodes, length, hint);
    if (wanted->from >= CLOCK_LIMIT && resources->counts.calendar)
        return false;
    wanted->until = wanted->from + MIN(length, TIME_NEVER - wanted->from);
    counts_book(&resources->counts, wanted, 1);
    return true;
}

/* True only for the one reservation of a policy that holds no other, if it would get the same place
 * again. It takes notice only of jobs that have started or ended since. */
static inline bool resources_reservation_stands(const Resources *resources)
{
    return resources->vectors ? resources->vectors->availability.shadow_stands
                              : resources->counts.shadow_nodes != 0;
}

/* How often the reservations have let go of the nodes that they named, which may make room. */
static inline uint64_t resources_loosenings(const Resources *resources)
{
    return resources->vectors ? resources->vectors->floating.resumed : 0;
}

/* What keeps a reservation that has just been made from an earlier place. Where that is not known,
 * whatever is freed may do. */
static inline Blockage resources_blockage(Resources *resources, const Booking *booking)
{
    Calendar *calendar = resources->counts.calendar;
    Need need = {booking->nodes, booking->until - booking->from};
    return calendar ? calendar_blockage(calendar, need, booking->from) : (Blockage){0, 0};
}

/* Books it where it is, whatever that disturbs. */
void resources_book(Resources *resources, const Booking *booking);

/* The booking can be booked again, or held. */
static inline void resources_unbook(Resources *resources, const Booking *booking)
{
    if (resources->vectors)
        vectors_cancel(resources->vectors, booking);
    else
        counts_book(&resources->counts, booking, -1);
}

static inline void resources_cancel(Resources *resources, const Booking *booking)
{
    resources_unbook(resources, booking);
    resources_forget(resources, booking);
}

/* Holds a booking whose time has come. */
static inline void resources_begin(Resources *resources, const Booking *booking)
{
    Counts *counts = &resources->counts;
    if (resources->vectors) {
        vectors_begin(resources->vectors, booking);
    } else if (counts->calendar) {
        counts->free_nodes -= booking->nodes;
    } else {
        counts_book(counts, booking, -1);
        counts_hold(counts, booking, 1);
    }
}

/* Gives one of several reservations the earliest place that it can have; false if it stays. The
 * hint is as above, but for places that reach into its own. */
static inline bool resources_move_up(Resources *resources, Booking *booking, Time hint)
{
    return resources->vectors ? vectors_move_up(resources->vectors, booking, hint)
                              : counts_move_up(&resources->counts, booking, hint);
}

/* What a job needs at least, in a measure by which one that needs more fits nowhere else. */
static inline int32_t booking_size(const Booking *booking)
{
    return booking->allocation ? booking->allocation->cores_asked : booking->nodes;
}

/* Whether its size is all that it needs. */
static inline bool booking_is_simple(const Booking *booking)
{
    return !booking->allocation || booking->allocation->asks_only_cores;
}

/* Whether either could move exactly where the other could. */
static inline bool bookings_are_twins(const Booking *a, const Booking *b)
{
    return a->from == b->from && a->until == b->until && a->nodes == b->nodes &&
           (!a->allocation ||
            (booking_is_simple(a) && booking_is_simple(b) && booking_size(a) == booking_size(b) &&
             allocations_are_equal(a->allocation, b->allocation)));
}

typedef struct {
    Gap *items; /* from the widest and shortest to the narrowest and longest */
    size_t count;
} Gaps;

/* Every job of a resource class, or of ALL_CLASSES, that can start now fits one of these; by count,
 * no other does. Those for jobs below `narrowest` may be left out. They last until the next call.
 */
static inline Gaps resources_gaps(Resources *resources, size_t class_id, int32_t narrowest)
{
    return resources->vectors
               ? (Gaps){resources->vectors->gaps, vectors_gaps(resources->vectors, class_id)}
               : (Gaps){resources->counts.gaps, counts_gaps(&resources->counts, narrowest)};
}

/* For how long so many nodes could be taken from now and disturb no booking, or TIME_NEVER. */
Time resources_slack(Resources *resources, int32_t nodes);
/* The nodes of the slacks that follow are to come from this partition, or with NO_PARTITION from
 * any. */
void resources_confine_slack(Resources *resources, size_t partition);
/* Where resources_reserve would put it, and the nodes that would be spare then. */
Shadow resources_earliest(Resources *resources, const Booking *wanted);
/* Words for what a job lacks now other than nodes, or NULL. */
const char *resources_obstacle(Resources *resources, RequestId request);

/* These two are only by vector. The first books all the nodes of a partition, busy or not, and
 * gives false when memory ran out. */
bool resources_withhold(Resources *resources, Booking *booking, size_t partition);
bool resources_lack_licence(const Resources *resources, RequestId request);

/* These make the booking of an outage, and the copy of another replay's on the same site. They give
 * false when memory ran out. */
bool resources_add_nodes(Resources *resources, Booking *booking, const Pool *pool, NodeRange nodes);
bool resources_copy(Resources *resources, Booking *booking);

#endif
