/* Resources by count: the nodes are alike, so one number says what is free. Shared cores count the
 * same way, as nodes of one core. resources/resources.h says what each function does. */
#ifndef FRAGSIM_RESOURCES_COUNTS_COUNTS_H
#define FRAGSIM_RESOURCES_COUNTS_COUNTS_H

#include "resources/counts/calendar.h"
#include "resources/counts/releases.h"
#include "resources/request.h"

/* It has a calendar if several bookings can lie ahead. Else it has the releases, and the one
 * reservation is the shadow. */
typedef struct {
    Time now;
    int32_t free_nodes;
    Calendar *calendar;
    Gap *gaps;
    Releases *releases;
    Shadow shadow;
    int32_t shadow_nodes; /* the width for which `shadow` is still true, or 0 */
    bool is_reserved;
} Counts;

/* For so many bookings at once: those that have begun, and those that lie ahead. False when memory
 * ran out; call counts_free either way. */
bool counts_init(Counts *counts, int32_t nodes, size_t most_held, size_t most_ahead,
                 bool needs_calendar);
void counts_free(Counts *counts);

/* The earliest start of so many nodes beside the bookings so far, and the nodes then spare. */
Shadow counts_earliest(Counts *counts, int32_t nodes, Time length);
Time counts_slack(const Counts *counts, int32_t nodes);

static inline void counts_advance(Counts *counts, Time now)
{
    counts->now = now;
    if (counts->calendar)
        calendar_advance(counts->calendar, now);
}

static inline void counts_amend_shadow(Counts *counts, Time until, int32_t taken)
{
    counts->shadow_nodes &= -shadow_amend(&counts->shadow, until, taken);
}

/* With a sign of -1 it releases the nodes. */
static inline void counts_hold(Counts *counts, const Booking *booking, int32_t sign)
{
    counts->free_nodes -= sign * booking->nodes;
    if (counts->calendar) {
        calendar_release(counts->calendar, counts->now, booking->until, -sign * booking->nodes);
        return;
    }
    (sign > 0 ? releases_add : releases_remove)(counts->releases, booking->until, booking->nodes);
    counts_amend_shadow(counts, booking->until, sign * booking->nodes);
}

/* With a sign of -1 it cancels the booking. */
static inline void counts_book(Counts *counts, const Booking *booking, int32_t sign)
{
    if (counts->calendar)
        calendar_release(counts->calendar, booking->from, booking->until, -sign * booking->nodes);
    else
        counts->is_reserved = sign > 0;
}

static inline bool counts_fit_now(const Counts *counts, int32_t nodes, Time length)
{
    if (nodes > counts->free_nodes)
        return false;
    if (counts->calendar)
        return calendar_has_now(counts->calendar, (Need){nodes, length});
    return !counts->is_reserved || nodes <= counts->shadow.spare ||
           counts->now + length <= counts->shadow.shadow;
}

static inline Time counts_find(Counts *counts, int32_t nodes, Time length, Time hint)
{
    if (counts->calendar)
        return calendar_earliest(counts->calendar, (Need){nodes, length}, hint, CLOCK_LIMIT);
    return (counts->shadow_nodes == nodes ? counts->shadow : counts_earliest(counts, nodes, length))
        .shadow;
}

/* The search counts all from the booking's own start on as free, so the booking need not be taken
 * out first. One that slides by less than its length changes only at its two ends. */
static inline bool counts_move_up(Counts *counts, Booking *booking, Time hint)
{
    Time length = booking->until - booking->from;
    Time from =
        calendar_earliest(counts->calendar, (Need){booking->nodes, length}, hint, booking->from);
    if (from == booking->from)
        return false;
    calendar_slide(counts->calendar, (Need){booking->nodes, length}, booking->from, from);
    booking->from = from;
    booking->until = from + length;
    return true;
}

/* Without a calendar. */
static inline Gap counts_only_gap(const Counts *counts)
{
    int32_t nodes = counts->free_nodes;
    return counts->is_reserved
               ? (Gap){nodes, MIN(counts->shadow.spare, nodes), counts->shadow.shadow - counts->now}
               : (Gap){nodes, nodes, 0};
}

static inline size_t counts_gaps(Counts *counts, int32_t narrowest)
{
    if (counts->calendar)
        return calendar_gaps(counts->calendar, narrowest, counts->gaps);
    counts->gaps[0] = counts_only_gap(counts);
    return 1;
}

#endif
