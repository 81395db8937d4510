/* Decides whether a launch counts, and takes its result from its output. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_VERDICT_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_VERDICT_H

#include "npb_runner/plan/plan.h"
#include "npb_runner/records/rank_records.h"

/* How the launcher ended. */
typedef struct {
    int code;
    bool timed_out;
    double seconds;
    Text output;
} Ending;

/* Adds `status`, `reason` and the times to a record that names the run. */
int judge_launch(const Plan *plan, const Ending *ending, const RankRecords *ranks, cJSON *run,
                 Error *error);

#endif
