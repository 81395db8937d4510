/* Which waiting jobs could start now where there are free halves, in the terms of a queue's search.
 * By count, each class has gaps that hold few jobs but those that fit, so that a long queue is not
 * walked. */
#ifndef FRAGSIM_SCHED_GUEST_GAPS_H
#define FRAGSIM_SCHED_GUEST_GAPS_H

#include "sched/guests.h"

/* Gives a job its class before it waits. By count only. */
void guests_classify(Scheduler *scheduler, RequestId request);

/* As resources_gaps. */
Gaps guests_gaps(Scheduler *scheduler, size_t class_id);

#endif
