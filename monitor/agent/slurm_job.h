/* The Slurm job that a process belongs to. */
#ifndef FRAGSIM_MONITOR_AGENT_SLURM_JOB_H
#define FRAGSIM_MONITOR_AGENT_SLURM_JOB_H

#include "monitor/process_reader.h"

typedef struct {
    char text[24];
} JobId;

/* Its number; or its SLUID, if only that can be seen; or empty. */
JobId slurm_job_of(const ProcessReader *reader);

#endif
