#include "sched/ranking.h"

#include <math.h>

#include "sched/state.h"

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
                        ? "the order's value is not a number"
                        : "the backfill order's value is not a number");
    return 0;
}
