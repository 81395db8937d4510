/* Smallest area first: nodes times estimate. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return (double)jobs->narrowest * (double)jobs->shortest;
}

const Order order_saf = {"saf", .rank = rank, .bounds = true};
