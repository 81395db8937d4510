/* The availability profile by vector, for a policy under which every waiting job has a reservation.
 * A walk from the present for each of them would be cubic in the queue. Here each counter has a
 * Calendar, and that of the cores rules out most starts before the others are looked at. */
#ifndef FRAGSIM_RESOURCES_VECTORS_CALENDARS_H
#define FRAGSIM_RESOURCES_VECTORS_CALENDARS_H

#include "resources/counts/calendar.h"
#include "resources/vectors/allotter.h"

typedef struct {
    Allotter *allotter;
    Calendar **of_counter; /* NULL for one of which there is nothing */
    int64_t *least, *own;  /* for searches; `own` is all 0 between them */
    bool can_be_overdrawn; /* something was booked whatever it disturbed */
} Calendars;

/* Whether the counters are few, and fit a Calendar's levels. */
bool calendars_can_serve(const Pools *pools);
/* False when memory ran out; call calendars_free either way. */
bool calendars_init(Calendars *calendars, Allotter *allotter, size_t most_bookings);
void calendars_free(Calendars *calendars);

void calendars_advance(Calendars *calendars, Time now);
/* With a sign of -1 it cancels the booking. */
void calendars_book(Calendars *calendars, const Booking *booking, int32_t sign);
/* Moves a booking to an earlier start, where it has this allocation. */
void calendars_move(Calendars *calendars, const Booking *booking, Time to,
                    const Allocation *allocation);

typedef struct {
    Time length;
    Time hint;          /* no start before it can do without `own` */
    Time before;        /* the start must come before this */
    const Booking *own; /* booked from `before` on, and counted as free; or NULL */
} Window;

/* As availability_find and availability_slack. */
Time calendars_find(Calendars *calendars, const Demand *demand, Window window,
                    Allocation *allocation);
Time calendars_slack(Calendars *calendars, const Demand *demand, Time now, Allocation *allocation);

#endif
