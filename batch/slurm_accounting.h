/* The limits that Slurm's accounting database sets on one job of this user. */
#ifndef FRAGSIM_BATCH_SLURM_ACCOUNTING_H
#define FRAGSIM_BATCH_SLURM_ACCOUNTING_H

#include "batch/system.h"

/* BatchSystem's `quota`: of the partition's QOS, the job's QOS, and the association with its
 * parents. */
int slurm_quota(const BatchTarget *target, BatchQuota *quota, Error *error);

#endif
