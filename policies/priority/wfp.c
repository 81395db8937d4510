/* WFP: the highest (wait / estimate)^3 times nodes first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    double ratio = (double)(scheduler->now - scheduler->requests[jobs->oldest].submit) /
                   (double)jobs->shortest;
    return -(ratio * ratio * ratio * jobs->widest);
}

const Order order_wfp = {"wfp", .rank = rank, .bounds = true};
