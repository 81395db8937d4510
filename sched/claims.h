/* A reservation for a job that asks for halves need not wait for idle nodes. By the limits, some
 * nodes will have just one job at its time, with which it may share. It claims their other halves,
 * which then go only to jobs that end before it, and books idle nodes for the rest.
 *
 * A claim is good only until a job ends, so this is for a policy that `replans`. */
#ifndef FRAGSIM_SCHED_CLAIMS_H
#define FRAGSIM_SCHED_CLAIMS_H

#include "sched/guests.h"

static inline bool claims_apply(const Scheduler *scheduler, RequestId request)
{
    return scheduler->guests && scheduler->policy->replans && scheduler->requests[request].halved;
}

/* As resources_reserve, but false and with nothing booked if its start is after `latest`. The
 * booking is left with the idle nodes. */
bool claims_reserve(Scheduler *scheduler, Booking *reservation, Time latest);
/* When such a booking is cancelled. */
void claims_drop(Scheduler *scheduler, RequestId request);

#endif
