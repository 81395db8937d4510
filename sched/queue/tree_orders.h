/* What a QueueTree is told of its orders. */
#ifndef FRAGSIM_SCHED_QUEUE_TREE_ORDERS_H
#define FRAGSIM_SCHED_QUEUE_TREE_ORDERS_H

#include "sched/order.h"

enum { TREE_ORDERS = 2 };

/* One job's rank, which is never NAN. */
typedef double RankOf(const Order *order, Scheduler *scheduler, RequestId request);

/* The orders in which it will be searched, which may be NULL. Only those that have a `score` need
 * be named. */
typedef struct {
    Scheduler *scheduler;
    RankOf *rank_of; /* for any order that does not bound */
    const Order *items[TREE_ORDERS];
} TreeOrders;

#endif
