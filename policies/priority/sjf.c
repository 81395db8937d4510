/* Shortest estimate first. */
#include "sched/pass.h"

static double rank(Scheduler *scheduler, const JobRange *jobs)
{
    (void)scheduler;
    return (double)jobs->shortest;
}

const Order order_sjf = {"sjf", .rank = rank, .bounds = true};
