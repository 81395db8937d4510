/* The state that Slurm's two schedulers share. */
#ifndef FRAGSIM_POLICIES_SLURM_CONTROLLER_H
#define FRAGSIM_POLICIES_SLURM_CONTROLLER_H

#include "policies/slurm/pending.h"
#include "sched/pass.h"

/* A pending job in one of its partitions. */
typedef struct {
    RequestId request;
    uint32_t partition, entry;
} QueuedJob;

typedef struct {
    SchedulerParameters parameters;
    Multifactor priorities;
    Pending pending;
    Time arrivals_run; /* when the main scheduler last ran for arrivals, or will */
    uint64_t news;     /* as of the last pass */
    /* Whether a run could come out otherwise than the last, which started nothing: */
    bool main_is_stale;
    bool backfill_is_stale;           /* for the same jobs in the same order */
    Time scheduled_at, backfilled_at; /* the priorities' time at the last run of each */
    Time window_opens;                /* for the first job that lay beyond it */
    RequestList tested;               /* the entries, by the last backfill, in order */
    uint32_t *tests_by_user;
    size_t user_capacity;
    uint32_t *started; /* entries, which leave `pending` when a walk ends */
    size_t started_count, started_capacity;
    Bookings plan;   /* the reservations that stand, or the partitions that are withheld */
    bool is_planned; /* it is the whole plan, for those who ask after a pass */
    /* The first reservation that this pass made, and how many jobs were running by then: */
    PendingReason first_reserved;
    size_t running_before;
} Controller;

static inline bool job_is_pending(const Scheduler *scheduler, QueuedJob job)
{
    return scheduler_job_state(scheduler, job.request) == JOB_PENDING;
}

static inline bool job_is_at_limit(const Scheduler *scheduler, QueuedJob job)
{
    return scheduler_limit(scheduler, job.request, job.partition);
}

static inline QueuedJob queued_job(const Pending *pending, Turn turn)
{
    return (QueuedJob){pending_request(pending, turn), pending_traits(pending, turn)->partition,
                       turn.entry};
}

/* It must fit. */
void controller_start(Controller *controller, Scheduler *scheduler, QueuedJob job);
/* Ends a run of either scheduler: drops the plan, and the jobs that it started. */
void controller_end_run(Controller *controller, Scheduler *scheduler);

#endif
