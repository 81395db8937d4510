/* Slurm's main scheduler, as in slurmctld/job_scheduler.c. It starts jobs in order of priority. The
 * first that cannot start closes its partition, and keeps that partition's nodes from all later
 * jobs. One that is at a limit or lacks a licence is passed over. It heeds no reservation. */
#ifndef FRAGSIM_POLICIES_SLURM_MAIN_SCHEDULER_H
#define FRAGSIM_POLICIES_SLURM_MAIN_SCHEDULER_H

#include "policies/slurm/controller.h"

/* Unless it is for the whole queue, it looks at `default_queue_depth` jobs. */
void main_scheduler_run(Controller *controller, Scheduler *scheduler, bool whole_queue);

#endif
