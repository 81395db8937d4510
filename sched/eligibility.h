/* When held jobs become eligible: after their delays, the jobs that they depend on, and their turns
 * in throttled arrays. No held job is ever looked at but for an event that concerns it.
 *
 * A throttle counts an array's tasks from when they become eligible until they end. Its tasks take
 * their turns in the order in which nothing else held them. */
#ifndef FRAGSIM_SCHED_ELIGIBILITY_H
#define FRAGSIM_SCHED_ELIGIBILITY_H

#include "sched/holds.h"

/* For a trial that goes on from another scheduler's state. */
typedef struct {
    const Eligibility *eligibility; /* or NULL */
    const RequestId *requests;      /* there, of the first `count` here; the others are not held */
    size_t count;
} HoldOrigin;

/* A dependency on a job that is not in the table is dropped. Call eligibility_free even if it has
 * failed. */
void eligibility_init(Eligibility *eligibility, const JobTable *table, HoldOrigin origin);
void eligibility_free(Eligibility *eligibility);

/* The rest is only for one that has `jobs`. */

/* True if the job is eligible at once. */
bool eligibility_submit(Eligibility *eligibility, RequestId request, Time now);
/* For a job that already runs, whatever its hold. */
void eligibility_adopt(Eligibility *eligibility, RequestId request, Time now);
void eligibility_note_start(Eligibility *eligibility, RequestId request, Time now);
/* Gives the task that is eligible in its place, or NO_REQUEST. */
RequestId eligibility_note_end(Eligibility *eligibility, RequestId request, Time now);
/* For a job that is eligible now: since when it would have been, but for its throttle. */
Time eligibility_unthrottled(const Eligibility *eligibility, RequestId request, Time now);
/* The next job that becomes eligible now, or NO_REQUEST. */
RequestId eligibility_take_due(Eligibility *eligibility, Time now);

typedef enum { NOT_HELD, HELD_BY_DEPENDENCY, HELD_BY_DELAY, HELD_BY_THROTTLE } HoldReason;

/* Of a job that is held: the first of these that applies, as in Slurm. */
HoldReason eligibility_reason(const Eligibility *eligibility, RequestId request, Time now);

#endif
