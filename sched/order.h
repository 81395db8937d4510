/* What a queue order is. */
#ifndef FRAGSIM_SCHED_ORDER_H
#define FRAGSIM_SCHED_ORDER_H

#include <math.h>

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

/* Further extremes, which a queue keeps only for an order that has a `score`. */
typedef struct {
    int32_t fewest_cores, most_cores;
    RequestId newest;
} JobSpread;

/* The lowest rank goes first, and ties go by arrival. An order has a `rank` or a `score`, and is
 * asked about one job at a time. A search then looks at every waiting job that fits, unless the
 * order makes one of the promises below. */
typedef struct Order Order;
struct Order {
    const char *name;
    double (*rank)(Scheduler *scheduler, const JobRange *jobs);
    bool by_user; /* it reads the scheduler's usages */
    /* Of several jobs `rank` gives a rank that none is below. If the order is by user too, a job's
     * rank is its user's usage. */
    bool bounds;

    double (*score)(const Order *order, Scheduler *scheduler, RequestId request);
    const void *context;
    bool is_fixed; /* a job's score does not change while it waits, so the queue keeps it */
    /* NULL, or a score that none of these jobs is below. */
    double (*floor)(const Order *order, Scheduler *scheduler, const JobRange *jobs,
                    const JobSpread *spread);
};

static inline bool order_is_arrival(const Order *order)
{
    return !order->rank && !order->score;
}

/* A job's place in an order. */
typedef struct {
    double rank;
    RequestId request;
} Priority;

#define LAST_OF_ALL ((Priority){INFINITY, NO_REQUEST})

static inline bool goes_before(Priority a, Priority b)
{
    return a.rank < b.rank || (a.rank == b.rank && a.request < b.request);
}

#endif
