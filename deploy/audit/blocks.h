/* Like with like: a job is compared only with those of its block. */
#ifndef FRAGSIM_DEPLOY_AUDIT_BLOCKS_H
#define FRAGSIM_DEPLOY_AUDIT_BLOCKS_H

#include "deploy/audit/experiment.h"

/* Gives each drawn submission its block, and then sorts the runs by app, size, block and
 * submission. After that, `earlier` tells only whether there is such a run. */
int experiment_form_blocks(Experiment *experiment, Error *error);

/* The order of sizes; 0 for those of one app, ranks, threads and original nodes. */
int likeness_compare_sizes(const Likeness *a, const Likeness *b);

#endif
