/* The free nodes at each time to come, for policies that hold several reservations. It is a step
 * function in blocks, so that a change moves few steps and a search skips most. */
#ifndef FRAGSIM_RESOURCES_COUNTS_CALENDAR_H
#define FRAGSIM_RESOURCES_COUNTS_CALENDAR_H

#include "resources/gap.h"

typedef struct Calendar Calendar;

/* All nodes are free from time 0. Takes all the memory that so many bookings at once can need;
 * NULL if there is none. */
Calendar *calendar_create(int32_t nodes, size_t most_bookings);
void calendar_destroy(Calendar *calendar);

/* Drops what lies before `now`, which the functions below then take for the start of time. */
void calendar_advance(Calendar *calendar, Time now);
/* Frees nodes from one time until another, or with a negative count books them. */
void calendar_release(Calendar *calendar, Time from, Time until, int32_t nodes);

typedef struct {
    int32_t nodes;
    Time length;
} Need;

/* Moves a booking to an earlier start. */
static inline void calendar_slide(Calendar *calendar, Need need, Time from, Time to)
{
    calendar_release(calendar, to, MIN(from, to + need.length), -need.nodes);
    calendar_release(calendar, MAX(from, to + need.length), from + need.length, need.nodes);
}

/* The first time at which the need is met, counting all from `latest` on as free. The caller knows
 * that no whole hole of that size starts before `hint`. */
Time calendar_earliest(Calendar *calendar, Need need, Time hint, Time latest);
/* Whether that time is now. */
bool calendar_has_now(Calendar *calendar, Need need);
/* As calendar_earliest, from a time on, which need not be the start of a hole. */
Time calendar_next_start(Calendar *calendar, Need need, Time from, Time latest);
/* The first time at which fewer than `nodes` are free, and in `left` how many; else TIME_NEVER. */
Time calendar_shortfall(Calendar *calendar, int32_t nodes, int32_t *left);
/* For how long so many nodes stay free, or TIME_NEVER. */
Time calendar_slack(Calendar *calendar, int32_t nodes);
/* A job of at least `narrowest` nodes can start now if and only if it fits one of these gaps. There
 * is at most one more of them than there are bookings that start later. Gives their number. */
size_t calendar_gaps(Calendar *calendar, int32_t narrowest, Gap *gaps);

typedef struct {
    int32_t nodes;
    Time until; /* the end of the last step that has so few */
} Trough;

/* The fewest nodes that are free from one time until a later one. The caller takes all that are no
 * more than `bottom` for equal. */
Trough calendar_trough(Calendar *calendar, Time from, Time until, int32_t bottom);

/* Why a job cannot start before some time: each earlier start would meet, at `first` or later, a
 * time at which at least `lacking` of its nodes are not free. So it cannot until that many have
 * been freed beyond `first`. */
typedef struct {
    Time first;
    int64_t lacking;
} Blockage;

/* For a need whose earliest start is `from`. */
Blockage calendar_blockage(Calendar *calendar, Need need, Time from);

#endif
