/* How the scheduler keeps a policy within a site's partitions and limits without its knowing. All
 * of this is for the scheduler's own files, and only where it has an `admission`.
 *
 * The queue hides a job while it is at a limit. A policy with a queue of its own gets a job only
 * once the limits have room for it, and from then on the job counts toward them: so a reservation
 * that it was given never has to be taken back. */
#ifndef FRAGSIM_SCHED_RESTRICTIONS_H
#define FRAGSIM_SCHED_RESTRICTIONS_H

#include "sched/state.h"

/* In place of resources_admit. False when memory ran out, which is then the `failure`. */
bool restrictions_enter(Scheduler *scheduler, RequestId request, Time length);

/* Before the resources are asked whether a job can start now; false if it can nowhere. */
bool restrictions_allow(Scheduler *scheduler, RequestId request);
/* Before they are asked about a later start. For a job that is at a limit, that is left aside. */
void restrictions_plan(Scheduler *scheduler, RequestId request);

/* When a job starts or its request changes, and when it ends. */
void restrictions_note_start(Scheduler *scheduler, const Booking *booking);
void restrictions_note_change(Scheduler *scheduler, RequestId request);
void restrictions_note_end(Scheduler *scheduler, RequestId request);

/* In place of the policy's `pass`. */
void restrictions_pass(Scheduler *scheduler);

/* For policies too. On a site with several partitions: the queue leaves out the jobs that could
 * start in none but these. The policy must give NO_PARTITIONS before it returns. */
void scheduler_hide(Scheduler *scheduler, PartitionSet partitions);

#endif
