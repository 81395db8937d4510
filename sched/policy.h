/* What a scheduling policy is. sched/pass.h has what it may ask and do. */
#ifndef FRAGSIM_SCHED_POLICY_H
#define FRAGSIM_SCHED_POLICY_H

#include "resources/cluster/cluster.h"
#include "sched/checkpoints.h"
#include "sched/order.h"

/* What keeps a job waiting, apart from a lack of free nodes. */
typedef struct {
    RequestId request; /* the job itself or the first in the queue; NO_REQUEST if none */
    Time reserved;     /* that job's reservation; TIME_NONE if no job may pass it at all */
} PendingReason;

/* How many reservations a policy holds at once, which decides how the resources keep them. */
typedef enum {
    RESERVES_ONE,       /* at most; this and the next are for each partition */
    RESERVES_TO_DEPTH,  /* the rules' `reservations`, which makes that option the policy's */
    RESERVES_EVERY_JOB, /* and for good, so no job may outlive its estimate */
    RESERVES_SEVERAL    /* any number, which it drops at each pass */
} Reserves;

/* What a policy comes to in order of arrival on counted nodes, if sim/shortcut/ knows that rule.
 * The last is for any rule whose pass can work through sim/shortcut/lean.h. */
typedef enum {
    SHORTCUT_NONE,
    SHORTCUT_FCFS,
    SHORTCUT_EASY,
    SHORTCUT_FIRST_FIT,
    SHORTCUT_LEAN
} Shortcut;

/* Only the name and `pass` are needed. The order of the first members is released. */
typedef struct Policy {
    const char *name;
    /* Called once at each instant when jobs wait, after all its ends and arrivals. */
    void (*pass)(Scheduler *scheduler);
    /* After a pass: for how long a job could run on so many more of the free nodes without moving a
     * reservation later. Without it, `idle` heeds only the reservations that stand. */
    Time (*slack)(Scheduler *scheduler, int32_t nodes);
    /* After a pass, for --explain: why a job waits, and words for what it lacks other than nodes.
     */
    PendingReason (*pending_reason)(Scheduler *scheduler, RequestId request);
    const char *(*obstacle)(Scheduler *scheduler, RequestId request);

    /* For a policy with a state of its own, which is NULL when memory ran out: */
    void *(*create)(const Scheduler *scheduler);
    void (*destroy)(void *state);
    /* For one that keeps its own account of the running jobs: one of them no longer holds nodes up
     * to its estimated end; with a negative count, it does from now on. Starts are not reported. */
    void (*release)(Scheduler *scheduler, Time until, int32_t nodes);

    Reserves reserves;
    bool backfills;     /* in the rules' `backfill_order`, which makes that option the policy's */
    bool has_own_queue; /* it takes the `newcomers`, and the scheduler's queue stays empty */
    Shortcut shortcut;
    /* With a queue of its own: it gets jobs that are at a limit too, and asks scheduler_limit. */
    bool minds_limits;
    /* Without one: no job of its pass holds up a partition with which it shares no node. Else the
     * scheduler makes further passes for those. */
    bool minds_partitions;
    /* The rules' `order` has no meaning then. For a job that has just started, `pending_reason`
     * gives one that it passed, if there is any. */
    bool has_own_order;
    /* A job holds a booking from now on, or with a sign of -1 no longer. */
    void (*note_holding)(Scheduler *scheduler, const Booking *booking, int sign);
    /* Where jobs run on halves, it cancels all its reservations before it starts or reserves a job
     * after any end. They may then count on free halves; see sched/claims.h. */
    bool replans;

    /* For policies written against the names in compat/: */
    const struct Policy *on_site;            /* takes its place there */
    void (*run_plain)(Scheduler *scheduler); /* never called */
    bool sets_jobs_aside;                    /* its queue is always a tree */
} Policy;

typedef struct Ranges Ranges;

typedef struct {
    const Policy *policy;
    const Order *order, *backfill_order; /* NULL for arrival */
    int64_t reservations;
    Time half_life;
    Checkpoints checkpoints;
    bool simd;
    bool needs_usages;             /* even if no order is by user */
    const Cluster *cluster;        /* for a policy that takes its parameters from there */
    const struct Halving *halving; /* NULL unless jobs may run on halves */
    const Ranges *ranges;          /* NULL unless jobs may ask for a range of nodes */
} Rules;

#endif
