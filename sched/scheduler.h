/* The scheduler decides which waiting jobs start. It has no clock and knows no run time: whoever
 * has them tells it the time and what has happened, and then asks it to decide.
 *
 * Any of its functions may set `failure`, after which it only needs to be freed. */
#ifndef FRAGSIM_SCHED_SCHEDULER_H
#define FRAGSIM_SCHED_SCHEDULER_H

#include "resources/resources.h"
#include "sched/admission.h"
#include "sched/eligibility.h"
#include "sched/policy.h"
#include "sched/queue/queue.h"

/* A held job is not yet eligible, and no policy sees it. */
typedef enum { JOB_UNSUBMITTED, JOB_HELD, JOB_PENDING, JOB_RUNNING, JOB_DONE } JobState;

/* What a policy's plan may have to answer. Each is a count since the beginning. */
typedef struct {
    uint64_t freed;     /* a job or an outage let go of something, early or not */
    uint64_t early;     /* a job did so before its estimated end */
    uint64_t disrupted; /* nodes went down that may have been reserved */
    uint64_t unsettled; /* a job joined the queue out of turn, or one that runs was amended */
} News;

/* What the jobs that have ended since the last pass had held for later. */
typedef struct {
    Time until; /* the latest of their estimated ends */
    int64_t nodes;
} Freed;

typedef struct {
    RequestId *items;
    size_t count, room;
} RequestList;

typedef struct {
    Booking *items;
    size_t count, room;
} Bookings;

struct Scheduler {
    /* For policies to read: */
    Time now;
    int32_t free_nodes;
    const Request *requests;
    const JobTable *table;
    Queue *queue;
    const Rules *rules;
    const Site *site; /* or NULL */
    size_t arrived;   /* every request that was ever submitted is before this one */
    size_t waiting;   /* pending jobs, in the queue or not */
    size_t ended_now; /* the jobs that have ended at this instant */
    News news;
    Freed freed;
    RequestList newcomers; /* since the last pass, for a policy with its own queue */
    Usages usages;         /* for an order that is by user */
    /* For them to set: */
    void *state;
    Time wake; /* a pass is wanted then even if nothing happens */
    const char *failure;
    /* The scheduler's own: */
    const Policy *policy;
    Resources resources;
    Eligibility eligibility;
    size_t held;
    Admission *admission;       /* NULL unless the site restricts its jobs */
    PartitionSet closed;        /* for the rest of a pass */
    size_t reservations_left;   /* that the policy may still make */
    uint8_t *states;            /* a JobState for each request */
    uint32_t *positions;        /* of each running job, in `running` */
    Bookings running;           /* in no order, but that a pass adds its starts at the end */
    RequestList passed_over;    /* out of the queue until the pass ends */
    Bookings down, maintenance; /* the second is yet to begin, the latest first */
};

#define OUT_OF_MEMORY "out of memory"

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

static inline JobState scheduler_job_state(const Scheduler *scheduler, RequestId request)
{
    return (JobState)scheduler->states[request];
}

/* Of a job that runs. */
static inline const Booking *scheduler_booking(const Scheduler *scheduler, RequestId request)
{
    return &scheduler->running.items[scheduler->positions[request]];
}

static inline size_t scheduler_partition_of(const Scheduler *scheduler, RequestId request)
{
    return scheduler->admission ? scheduler->admission->tickets[request].partition : 0;
}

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

/* After each change to what is free. */
void scheduler_recount(Scheduler *scheduler);
/* The job of a booking that is held now runs. */
void scheduler_note_start(Scheduler *scheduler, const Booking *booking);
void scheduler_list_request(Scheduler *scheduler, RequestList *list, RequestId request);
void scheduler_list_booking(Scheduler *scheduler, Bookings *list, const Booking *booking);

#endif
