/* Node ranges, as Slurm fills them. A job with a range waits, and is ordered, by its least nodes.
 * Wherever it is placed it takes as many more as are to be had there, before any other job is
 * looked at, and its estimate stays. */
#ifndef FRAGSIM_SCHED_RANGES_H
#define FRAGSIM_SCHED_RANGES_H

#include "sched/state.h"

struct Ranges {
    Request *requests; /* the scheduler's, which it widens as they start */
    int32_t *most;     /* by request; 0 if it has no range, as after its first start */
    int32_t node_size; /* a real node in those of a request */
};

/* A policy with its own account of the running jobs cannot follow a change within its pass. */
static inline bool ranges_wait_for_pass(const Policy *policy)
{
    return policy->release;
}

/* Widens a job that has just started, and disturbs no reservation that stands. */
void ranges_fill(Scheduler *scheduler, RequestId request);

/* Widens a reservation that has just been made, as far as it then begins no later. Only for a
 * policy that cancels it before the job starts. */
void ranges_fill_reservation(Scheduler *scheduler, Booking *reservation);

#endif
