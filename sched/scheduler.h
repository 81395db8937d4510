/* The scheduler decides which waiting jobs start. It has no clock and knows no run time: whoever
 * has them tells it the time and what has happened, and then asks it to decide.
 *
 * Any of its functions may set `failure`, after which it only needs to be freed. */
#ifndef FRAGSIM_SCHED_SCHEDULER_H
#define FRAGSIM_SCHED_SCHEDULER_H

#include "sched/state.h"

typedef struct {
    const JobTable *table;
    const Rules *rules;
    const Site *site;     /* or NULL */
    bool requests_change; /* a job may be submitted with another width than it has now */
    HoldOrigin origin;
} SchedulerSettings;

/* What the settings point to must outlive it, and it must not move. Call scheduler_free even if it
 * has failed. */
void scheduler_init(Scheduler *scheduler, SchedulerSettings settings);
void scheduler_free(Scheduler *scheduler);

/* Each instant begins with this. */
static inline void scheduler_advance(Scheduler *scheduler, Time now)
{
    scheduler->now = scheduler->usages.now = now;
    scheduler->ended_now = 0;
    resources_advance(&scheduler->resources, now);
}

/* A job arrives, or comes back after scheduler_finish to the place that it had. One that is held
 * takes its place by arrival when it becomes eligible. */
void scheduler_submit(Scheduler *scheduler, RequestId request);
/* Takes over a job that already runs, for the rest of its estimate. It gets what `like` holds in
 * another scheduler for the same site; without that, what it would get if it started now. False if
 * it must be submitted instead. */
bool scheduler_adopt(Scheduler *scheduler, RequestId request, const Booking *like);
/* A running job has ended, or was interrupted. */
void scheduler_finish(Scheduler *scheduler, RequestId request);
/* After scheduler_finish, for a job that will not come back: those that wait for its end may go. */
void scheduler_retire(Scheduler *scheduler, RequestId request);
/* A running job's request has more nodes now, or another estimate. */
void scheduler_amend(Scheduler *scheduler, RequestId request);
/* After a pass: a running job's estimate has grown, perhaps into reservations, which the next pass
 * then makes anew. */
void scheduler_prolong(Scheduler *scheduler, RequestId request);

/* When a held job may next become eligible, or TIME_NEVER. After a pass that can be now. */
static inline Time scheduler_next_timer(const Scheduler *scheduler)
{
    return timers_next(&scheduler->eligibility.timers);
}

/* At that time, before the pass. */
void scheduler_release_due(Scheduler *scheduler);

/* Lets the policy make a pass. The jobs that it started are those of `running` from the position
 * that this gives. */
size_t scheduler_decide(Scheduler *scheduler);

/* For the scheduler's own files: */

/* What a waiting job would hold if it started now. Checkpoints only make it longer. */
static inline Booking scheduler_wanted(const Scheduler *scheduler, RequestId request)
{
    const Request *job = &scheduler->requests[request];
    Time length = (Time)checkpoints_stretch(scheduler->rules->checkpoints, job->estimate);
    return (Booking){scheduler->now, scheduler->now + length, job->nodes, request, NULL};
}

/* A running job is done. The last of `running` takes its place there. */
static inline void scheduler_unlist(Scheduler *scheduler, RequestId request)
{
    Booking *place = &scheduler->running.items[scheduler->positions[request]];
    *place = scheduler->running.items[--scheduler->running.count];
    scheduler->positions[place->request] = scheduler->positions[request];
    scheduler->states[request] = JOB_DONE;
}

/* After each change to what is free. */
void scheduler_recount(Scheduler *scheduler);
/* The job of a booking that is held now runs. */
void scheduler_note_start(Scheduler *scheduler, const Booking *booking);

/* Between passes: jobs may now share with others than before, so a policy must look again. */
static inline void scheduler_note_new_partners(Scheduler *scheduler)
{
    scheduler->news.early++;
    scheduler->news.unsettled++;
}

#endif
