/* Slurm's sched/backfill. It goes down the first `bf_max_job_test` jobs that no limit or licence
 * holds back. Each starts if that disturbs no reservation so far, and otherwise gets one itself if
 * it could start within `bf_window`. The next run begins afresh. */
#ifndef FRAGSIM_POLICIES_SLURM_BACKFILL_H
#define FRAGSIM_POLICIES_SLURM_BACKFILL_H

#include "policies/slurm/controller.h"

void backfill_run(Controller *controller, Scheduler *scheduler);
/* Starts nothing, and leaves a reservation for each of those jobs in the controller's plan. */
void backfill_plan(Controller *controller, Scheduler *scheduler);

#endif
