/* Longest estimate first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return -(double)jobs->longest;
}

const Order order_ljf = {"ljf", .rank = rank, .bounds = true};
