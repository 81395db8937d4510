/* Widths with E < 0, for a job that finds the nodes idle when it arrives. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_SPARE_H
#define FRAGSIM_POLICIES_FRAGMENT_SPARE_H

#include "sched/candidates.h"

/* Idle nodes are not free of cost, since later jobs may want them. So a width costs its run time
 * times 1 + price * its share of the machine: the price is about the number of jobs that would wait
 * while the whole machine is taken. */
typedef struct {
    double price;                /* 0 if no job may take them */
    int32_t machine, most_nodes; /* the second for one job */
    int32_t idle;                /* less what the instant's earlier arrivals will take */
    int32_t scattered;           /* of those: cores of shared nodes, which no widened job gets */
} SpareNodes;

/* `choice`, or a cheaper one that fits in the idle nodes; or a narrower one, if that saves the job
 * a wait. It takes the job's nodes from the idle ones. */
size_t spare_pick(SpareNodes *spare, const Candidates *candidates, size_t choice);

/* The same for a job that has no choice. */
static inline void spare_take(SpareNodes *spare, int32_t nodes)
{
    if (nodes > spare->idle)
        return;
    spare->idle -= nodes;
    spare->scattered = MAX(spare->scattered - nodes, 0);
}

#endif
