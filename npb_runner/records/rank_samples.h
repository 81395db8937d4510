#ifndef FRAGSIM_NPB_RUNNER_RECORDS_RANK_SAMPLES_H
#define FRAGSIM_NPB_RUNNER_RECORDS_RANK_SAMPLES_H

#include "npb_runner/records/rank_records.h"

/* Writes a launch's samples, each the mean over one node's ranks, and adds `counters` to the run's
 * record: each metric's mean over time, or why it is absent. The records must be whole. */
int rank_samples_merge(const RankRecords *ranks, const char *path, cJSON *run, Error *error);

#endif
