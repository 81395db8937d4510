/* The availability profile by vector: the level of each resource counter at each time to come, as
 * far as a policy knows. It is kept as a list of changes, which is small however many counters
 * there are, and a search walks it from the present. */
#ifndef FRAGSIM_RESOURCES_VECTORS_AVAILABILITY_H
#define FRAGSIM_RESOURCES_VECTORS_AVAILABILITY_H

#include "resources/vectors/allotter.h"

typedef struct {
    Time at;
    Allocation *allocation;
} Change;

/* The latest first: most changes are near, and so move few others. */
typedef struct {
    Change *items;
    size_t count, capacity;
} Changes;

enum { MOST_FALLS = 8 };

/* The levels at the next few times when something is taken, which are the only times when one can
 * fall. They are kept up as jobs start and end, and forgotten when a booking changes. */
typedef struct {
    size_t count;
    Time at[MOST_FALLS];
    Time known_until; /* no other fall comes before; 0 when they are forgotten */
    int64_t *levels;  /* a row for each */
} Falls;

/* Where each node has counters, a pass of backfilling tries many jobs against the same levels, and
 * this keeps what those tries share. */
typedef struct {
    bool is_valid;      /* nothing has been held, released, booked or cancelled since */
    size_t least_falls; /* by so many falls `least` is lowered; 0 if it holds anything else */
    int64_t too_wide[MOST_FALLS + 1]; /* by falls: cores that were not found as whole nodes, or 0 */
} Tries;

typedef struct {
    Allotter *allotter;
    size_t counters;
    Time now;
    int64_t *free; /* now, without what is only booked */
    Changes takes, gives;
    Falls falls;
    Tries tries;
    int64_t *level, *probe, *least; /* for walks */
    /* The time of the last lone reservation, and the levels just before it and at it, without it.
     * They are kept up too, and so show whether it is still the earliest. */
    Time shadow;
    int64_t *before_shadow, *at_shadow;
    bool shadow_stands; /* nothing that reached to it has been released since it was made */
} Availability;

/* False when memory ran out; call availability_free either way. Later failures are noted in the
 * allotter's allocations. */
bool availability_init(Availability *availability, Allotter *allotter);
void availability_free(Availability *availability);

/* An allocation must not change while it is held or booked. One that is held is taken from now. */
void availability_hold(Availability *availability, const Booking *booking);
void availability_release(Availability *availability, const Booking *booking);
void availability_book(Availability *availability, const Booking *booking);
void availability_cancel(Availability *availability, const Booking *booking);

/* Fills an allocation with the earliest place that starts before a time and disturbs no other, and
 * gives its start; TIME_NEVER if there is none. */
Time availability_find(Availability *availability, const Demand *demand, Time length, Time before,
                       Allocation *allocation);
/* The same for a start now. */
bool availability_fit_now(Availability *availability, const Demand *demand, Time length,
                          Allocation *allocation);
/* For how long the demand could be met from now, or TIME_NEVER. It writes over the allocation. */
Time availability_slack(Availability *availability, const Demand *demand, Allocation *allocation);
/* The cores that are free at a time. */
int64_t availability_cores_at(Availability *availability, Time time);

/* Finds and books a reservation that will be the only booking until it is cancelled, which most
 * often takes no walk. Not for GRAIN_EACH_NODE. */
Time availability_reserve_alone(Availability *availability, const Demand *demand,
                                Allocation *allocation);
void availability_cancel_alone(Availability *availability);

/* Names the nodes of each booking of floating cores, by their starts and then by arrival. Enough
 * are free at each start, and no later booking has named any, so every one keeps its time. */
void availability_name_cores(Availability *availability);
/* Undoes that, for every booking of shared cores. */
void availability_float_cores(Availability *availability);

/* Finds the falls before the horizon, or the first MOST_FALLS of them. That also speeds up
 * availability_fit_now. */
void availability_find_falls(Availability *availability, Time horizon);

#endif
