/* The batch systems that fragsim knows. */
#ifndef FRAGSIM_BATCH_SYSTEMS_H
#define FRAGSIM_BATCH_SYSTEMS_H

#include "batch/pbs.h"
#include "batch/slurm_jobs.h"

/* slurm, pbs, pbspro, torque */
const char *batch_system_name(size_t index);
/* For `pbs` it asks which of the two is installed; with neither, that is PBS Pro. */
const BatchSystem *batch_system_at(size_t index);

#endif
