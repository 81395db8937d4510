#include "sched/ranking.h"

#include <math.h>

#include "sched/state.h"

#define LIKELY_CAUSE "; look for log(0), a division by 0 or an overflow"

double ranking_of(const Order *order, Scheduler *scheduler, RequestId request)
{
    double rank;
    if (order->score) {
        rank = order->score(order, scheduler, request);
    } else {
        JobRange job = job_range_of(scheduler->table, request, order->by_user);
        rank = order->rank(scheduler, &job);
    }
    if (!isnan(rank))
        return rank;
    scheduler_blame(scheduler, request,
                    order == scheduler->rules->order
                        ? "the order's value is not a number" LIKELY_CAUSE
                        : "the backfill order's value is not a number" LIKELY_CAUSE);
    return 0;
}
