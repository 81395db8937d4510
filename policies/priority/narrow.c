/* Fewest nodes first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return jobs->narrowest;
}

const Order order_narrow = {"narrow", .rank = rank, .bounds = true};
