/* How long a job is expected to keep its nodes from others, where nodes fail at random. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_EXPECTED_LENGTH_H
#define FRAGSIM_POLICIES_FRAGMENT_EXPECTED_LENGTH_H

#include "resources/site.h"
#include "sched/checkpoints.h"

/* The work, its checkpoints, the work that is lost and done again, and the time for which the job
 * waits for repairs because it needs nearly every node. More work never gives less. */
Time expected_length(const Site *site, Checkpoints checkpoints, int32_t nodes, Time work);

#endif
