/* How evenly a replay serves its users, by each one's mean bounded slowdown. */
#ifndef FRAGSIM_SIM_METRICS_FAIRNESS_H
#define FRAGSIM_SIM_METRICS_FAIRNESS_H

#include "sim/schedule.h"

#define SLOWDOWN_BOUND (10 * SECOND) /* a shorter run counts as this long */

static inline double bounded_slowdown(Time wait, Time runtime, double least_runtime)
{
    double bound = MAX((double)runtime, least_runtime);
    return MAX((double)(wait + runtime), bound) / bound;
}

/* Both are NAN if no job has a user. */
typedef struct {
    double index;   /* Jain's: 1 if all fare alike, down to 1 / users */
    double highest; /* of the user who fares worst */
} Fairness;

/* Jobs with no user are left out. False when memory ran out. */
bool fairness_find(Fairness *fairness, const Schedule *schedule);

#endif
