/* Chooses an optimisation's next runs. The choice rests on the seed and the trials alone, so it is
 * the same however often the optimisation was interrupted. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_SEARCH_H
#define FRAGSIM_JOBS_OPTIMIZE_SEARCH_H

#include "jobs/optimize/trials.h"

/* Adds a batch of trials that differ from all others. The first batch fills the space, as do later
 * ones while there are too few results for a model. It adds fewer if whole numbers run out. */
int search_add_batch(Trials *trials, size_t size, int64_t seed, Error *error);

/* Fewer results than this are too few for a model. */
static inline size_t search_least_results(const Space *space)
{
    return space->count + 2;
}

#endif
