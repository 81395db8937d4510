/* Reservations on shared nodes beside widened jobs.
 *
 * Without such jobs a reservation is a count of cores. It stays one, and floats, for as long as no
 * widened job has a reservation, so that a replay differs from the unfragmented one only by what
 * widening does. A count cannot promise whole nodes, so while one has, all reservations name
 * theirs.
 */
#ifndef FRAGSIM_RESOURCES_VECTORS_FLOATING_H
#define FRAGSIM_RESOURCES_VECTORS_FLOATING_H

#include "resources/vectors/availability.h"

/* Start from {0}. It does nothing unless the pools float. */
typedef struct {
    int64_t reservations, widened; /* the second among the first */
    bool are_named;
    uint64_t resumed; /* how often they have begun to float again */
} Floating;

/* With a sign of -1 the booking is cancelled. */
static inline void floating_note(Floating *floating, const Booking *booking, int sign)
{
    floating->reservations += booking->request != NO_REQUEST ? sign : 0;
    floating->widened += booking->allocation->claim == CLAIM_WHOLE_NODES ? sign : 0;
    floating->are_named &= floating->reservations != 0;
}

/* Whether a job's reservation would float now. */
static inline bool floating_suits(const Floating *floating, const Pools *pools,
                                  const Demand *demand)
{
    return pools->floats && !floating->are_named && !demand->is_spread;
}

/* Before the search for a job's reservation. */
static inline void floating_prepare(Floating *floating, Availability *availability, Demand *demand)
{
    const Pools *pools = availability->allotter->pools;
    if (pools->floats && demand->is_spread && !floating->are_named) {
        availability_name_cores(availability);
        floating->are_named = true;
    }
    demand->floats = floating_suits(floating, pools, demand);
}

/* Between instants, so that no search loses a place that it has just left. True if the
 * reservations float again. */
static inline bool floating_resume(Floating *floating, Availability *availability)
{
    if (!floating->are_named || floating->widened)
        return false;
    availability_float_cores(availability);
    floating->are_named = false;
    floating->resumed++;
    return true;
}

#endif
