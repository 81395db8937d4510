/* Slurm as a BatchSystem. */
#ifndef FRAGSIM_BATCH_SLURM_JOBS_H
#define FRAGSIM_BATCH_SLURM_JOBS_H

#include "batch/system.h"

extern const BatchSystem batch_slurm;

#endif
