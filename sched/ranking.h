/* Asks an order for one job's rank. */
#ifndef FRAGSIM_SCHED_RANKING_H
#define FRAGSIM_SCHED_RANKING_H

#include "sched/order.h"

/* A rank that is not a number fails the scheduler, and counts as 0 until the pass ends. */
double ranking_of(const Order *order, Scheduler *scheduler, RequestId request);

#endif
