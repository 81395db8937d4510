/* All that a scheduler knows. sched/scheduler.h has what changes it. */
#ifndef FRAGSIM_SCHED_STATE_H
#define FRAGSIM_SCHED_STATE_H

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
    uint64_t disrupted; /* nodes that may have been reserved went down, or are held for longer */
    uint64_t unsettled; /* a job joined the queue out of turn, or one that runs was amended */
} News;

/* What the jobs that have ended since the last pass had held for later. */
typedef struct {
    Time until; /* the latest of their estimated ends */
    int64_t nodes;
} Freed;

typedef struct {
    RequestId *items;
    size_t count, capacity;
} RequestList;

typedef struct {
    Booking *items;
    size_t count, capacity;
} Bookings;

typedef struct Guests Guests;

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
    RequestId culprit; /* the job that the failure is about, or NO_REQUEST */
    Time resolution;   /* a range is filled as if its job ended at the next multiple of this */
    /* The scheduler's own: */
    const Policy *policy;
    Resources resources;
    Eligibility eligibility;
    size_t held;
    Admission *admission;       /* NULL unless the site restricts its jobs */
    Guests *guests;             /* NULL unless jobs may run on halves */
    PartitionSet closed;        /* for the rest of a pass */
    size_t reservations_left;   /* that the policy may still make */
    uint8_t *states;            /* a JobState for each request */
    uint32_t *positions;        /* of each running job, in `running` */
    Bookings running;           /* in no order, but that a pass adds its starts at the end */
    RequestList passed_over;    /* out of the queue until the pass ends */
    Bookings down, maintenance; /* the second is yet to begin, the latest first */
};

#define OUT_OF_MEMORY "out of memory"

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

/* Fails the replay with a message that names the job, unless it has failed already. */
static inline void scheduler_blame(Scheduler *scheduler, RequestId request, const char *failure)
{
    if (scheduler->failure)
        return;
    scheduler->failure = failure;
    scheduler->culprit = request;
}

/* These set `failure` when memory runs out. */
void scheduler_list_request(Scheduler *scheduler, RequestList *list, RequestId request);
void scheduler_list_booking(Scheduler *scheduler, Bookings *list, const Booking *booking);

#endif
