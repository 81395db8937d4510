/* What a queue order is. */
#ifndef FRAGSIM_SCHED_ORDER_H
#define FRAGSIM_SCHED_ORDER_H

#include "base/names.h"
#include "resources/request.h"

typedef struct Scheduler Scheduler;

#define SEVERAL_USERS (NAME_NONE - 1)

/* The extremes among some waiting jobs. For one job, each pair is equal. */
typedef struct {
    Time shortest, longest;    /* estimates */
    int32_t narrowest, widest; /* nodes */
    RequestId oldest;
    /* For an order that is `by_user`: */
    uint32_t user;          /* or SEVERAL_USERS */
    uint32_t lightest_user; /* the one with the lowest floor under their usage */
} JobRange;

typedef struct {
    const char *name;
    /* The lowest rank goes first, and ties go by arrival. Of several jobs it gives a rank that none
     * is below: that is how a long queue is searched without sorting it. */
    double (*rank)(Scheduler *scheduler, const JobRange *jobs);
    bool by_user; /* it reads the scheduler's usages */
} Order;

/* A job's place in an order. */
typedef struct {
    double rank;
    RequestId request;
} Priority;

static inline bool goes_before(Priority a, Priority b)
{
    return a.rank < b.rank || (a.rank == b.rank && a.request < b.request);
}

#endif
