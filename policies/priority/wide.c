/* Most nodes first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return -jobs->widest;
}

const Order order_wide = {"wide", .rank = rank, .bounds = true};
