/* UNICEF: the highest wait / (log2(cores) x estimate) first. Jobs of one core go before all. */
#include "sched/job_terms.h"

/* `bits` is the logarithm of the cores. */
static double rank(Time wait, double bits, Time estimate)
{
    return bits > 0 ? -term_seconds(wait) / (bits * term_seconds(estimate)) : -INFINITY;
}

static double score(const Order *order, Scheduler *scheduler, RequestId request)
{
    const Request *job = &scheduler->requests[request];
    (void)order;
    return rank(scheduler->now - job->submit, log2(job_table_cores(scheduler->table, request)),
                job->estimate);
}

/* The logarithms of two whole numbers differ by far more than they are rounded. */
static double floor_of(const Order *order, Scheduler *scheduler, const JobRange *jobs,
                       const JobSpread *spread)
{
    (void)order;
    return rank(scheduler->now - scheduler->requests[jobs->oldest].submit,
                log2(spread->fewest_cores), jobs->shortest);
}

const Order order_unicef = {"unicef", .score = score, .floor = floor_of};
