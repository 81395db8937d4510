/* The nodes that a scheduler may not use. It knows when each stretch of downtime ends, and when
 * maintenance begins; a failure it learns of only as it happens. */
#ifndef FRAGSIM_SCHED_DOWNTIME_H
#define FRAGSIM_SCHED_DOWNTIME_H

#include "sched/scheduler.h"

static inline Booking downtime_booking(Time from, Time until)
{
    return (Booking){from, until, 0, NO_REQUEST, NULL};
}

/* Adds some nodes of one pool to such a booking. */
void scheduler_add_nodes(Scheduler *scheduler, Booking *downtime, const Pool *pool,
                         NodeRange nodes);

/* Jobs are then planned around it. The latest must come first. */
void scheduler_plan_maintenance(Scheduler *scheduler, const Booking *downtime);
/* Drops the plan of the next maintenance, whose nodes the caller is about to take down. */
void scheduler_drop_maintenance(Scheduler *scheduler);

/* Idle nodes go down from now. Unless that was planned, reservations may have counted on them. */
void scheduler_take_down(Scheduler *scheduler, const Booking *downtime, bool as_planned);
/* Brings back those whose downtime ends now. */
void scheduler_bring_back(Scheduler *scheduler);

/* The next time at which downtime ends or maintenance begins, or TIME_NEVER. */
Time scheduler_next_downtime_change(const Scheduler *scheduler);
/* For a clock that knows no better: lets all that is due now happen as it was planned. */
void scheduler_follow_downtime(Scheduler *scheduler);

/* Gives a new scheduler for the same site the downtime that another knows of. With scheduler_adopt
 * for the running jobs, that makes it a clone on which other jobs can be tried. */
void scheduler_clone_downtime(Scheduler *clone, const Scheduler *original);

/* In place of scheduler_decide, while no job may start. */
void scheduler_skip_pass(Scheduler *scheduler, Time until);

#endif
