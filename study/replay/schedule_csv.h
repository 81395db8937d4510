#ifndef FRAGSIM_STUDY_REPLAY_SCHEDULE_CSV_H
#define FRAGSIM_STUDY_REPLAY_SCHEDULE_CSV_H

#include "base/io/output.h"
#include "study/replay/pair.h"

/* A row for each simulated job, in Batsim's columns and then ours. */
int schedule_csv_write(Output *output, const Pair *pair, ReplayInputs inputs,
                       const char *workload_name, Error *error);

/* For a replay on a site: each stay of a job, and the nodes that were down. */
int attempts_csv_write(Output *output, const Pair *pair, Error *error);
int outages_csv_write(Output *output, const SiteRecord *record, Error *error);

#endif
