/* Which jobs may run on one half of each of their nodes, and beside whom: what a pairing tells the
 * scheduler.
 *
 * A waiting job's request is what a policy reserves for it: the job compact, or as halving_request
 * gives it. At any pass the job may also start on halves beside running jobs, if
 * that disturbs no reservation. */
#ifndef FRAGSIM_SCHED_HALVING_H
#define FRAGSIM_SCHED_HALVING_H

#include "resources/halves.h"
#include "sched/order.h"

#define NO_KIND UINT32_MAX

/* Jobs of one program and size. */
typedef struct {
    int32_t compact_nodes, nodes; /* the second on halves */
    double stretch;               /* of the time limit on halves; at least 1 */
    uint32_t like; /* the first kind that may have just the same partners; itself is never wrong */
} JobKind;

/* The free halves on which a job that is about to start could run. */
typedef struct {
    Scheduler *scheduler;
    RequestId request;
    uint32_t kind;
    Time until;        /* its estimated end on halves */
    bool fits_compact; /* never, if its request is for halves */
    /* Those that it may share with, the one that stays longest first. It takes them in order, and
     * idle nodes for the rest; on nodes of several pools the order does not count. */
    Host *hosts;
    size_t count;
} Offer;

typedef struct Halving {
    const uint32_t *kind_of; /* by job; NO_KIND for one that only runs compact */
    const JobKind *kinds;
    size_t kind_count;
    void *context;
    /* The same both ways round. If its answers change, call scheduler_note_new_partners. */
    bool (*may_share)(void *context, uint32_t kind, uint32_t other);
    /* Called only for an offer that fits. It may reorder and drop hosts, or by count take fewer of
     * their nodes, and gives true for halves or false for compact. A choice that does not fit gives
     * way to compact, and that to the offer as it was. NULL takes every offer. */
    bool (*choose)(void *context, Offer *offer);
} Halving;

/* To the microsecond. */
static inline Time halving_limit(const JobKind *kind, Time limit)
{
    return limit + (Time)((double)limit * (kind->stretch - 1) + 0.5);
}

/* A compact request as one for halves. */
static inline Request halving_request(const JobKind *kind, Request request)
{
    request.estimate = halving_limit(kind, request.estimate);
    request.nodes = kind->nodes;
    request.halved = true;
    return request;
}

#endif
