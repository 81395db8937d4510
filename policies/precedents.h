/* What placing one job shows about the next: none as large and as long fits any earlier, unless it
 * reaches into time that has been freed since. A search that starts there skips most of a long
 * plan.
 *
 * The last job is remembered, and the last of each of some sizes. */
#ifndef FRAGSIM_POLICIES_PRECEDENTS_H
#define FRAGSIM_POLICIES_PRECEDENTS_H

#include "sched/pass.h"

enum { SIZE_SLOT_BITS = 4, LAST_JOB = 1 << SIZE_SLOT_BITS, PRECEDENTS };

typedef struct {
    uint32_t known; /* a bit for each of these: */
    Need needs[PRECEDENTS];
    Time starts[PRECEDENTS], freed[PRECEDENTS];
} Precedents;

static inline void precedents_clear(Precedents *precedents)
{
    precedents->known = 0;
}

static inline Need booking_need(const Booking *booking)
{
    return (Need){booking_size(booking), booking->until - booking->from};
}

/* Fibonacci hashing, which keeps the powers of two apart. */
static inline size_t precedent_slot(int32_t size)
{
    return (uint32_t)size * UINT32_C(2654435761) >> (32 - SIZE_SLOT_BITS);
}

static inline Time precedent_hint(const Precedents *precedents, size_t slot, Need need)
{
    if (!(precedents->known >> slot & 1) || need.nodes < precedents->needs[slot].nodes ||
        need.length < precedents->needs[slot].length)
        return 0;
    return MIN(precedents->starts[slot], precedents->freed[slot] - need.length);
}

/* No place for this need starts earlier. */
static inline Time precedents_hint(const Precedents *precedents, Need need)
{
    Time by_last = precedent_hint(precedents, LAST_JOB, need);
    Time by_size = precedent_hint(precedents, precedent_slot(need.nodes), need);
    return MAX(by_last, by_size);
}

/* 0 where jobs run on halves: a precedent knows nothing of partners. */
static inline Time precedents_hint_for(const Precedents *precedents, const Scheduler *scheduler,
                                       RequestId request)
{
    return precedents->known && !scheduler->guests
               ? precedents_hint(precedents, scheduler_need(scheduler, request))
               : 0;
}

/* A job has been given its earliest place. */
static inline void precedents_note(Precedents *precedents, const Booking *booking)
{
    Need need = booking_need(booking);
    const size_t slots[] = {LAST_JOB, precedent_slot(need.nodes)};
    for (size_t i = 0; i < COUNT_OF(slots) && booking_is_simple(booking); i++) {
        precedents->known |= UINT32_C(1) << slots[i];
        precedents->needs[slots[i]] = need;
        precedents->starts[slots[i]] = booking->from;
        precedents->freed[slots[i]] = TIME_NEVER;
    }
}

static inline void precedents_note_freed(Precedents *precedents, Time from)
{
    for (uint32_t left = precedents->known; left; left &= left - 1) {
        Time *freed = &precedents->freed[__builtin_ctz(left)];
        *freed = MIN(*freed, from);
    }
}

/* scheduler_reserve, by the precedents and as one. */
static inline bool precedents_reserve(Precedents *precedents, Scheduler *scheduler,
                                      RequestId request, Booking *reservation)
{
    Time hint = precedents_hint_for(precedents, scheduler, request);
    if (!scheduler_reserve(scheduler, request, hint, reservation))
        return false;
    precedents_note(precedents, reservation);
    return true;
}

#endif
