/* Runs that were made earlier, from NPB's output. */
#ifndef FRAGSIM_NPB_RUNNER_RECORDS_IMPORT_H
#define FRAGSIM_NPB_RUNNER_RECORDS_IMPORT_H

#include "base/folders/manifest.h"
#include "npb_runner/records/run.h"
#include "npb_runner/request/settings.h"

/* Refuses an --import that is not NODES=FILE. */
int import_check(const CalibrationSettings *settings, Error *error);

/* Adds a record to `runs` for each summary in the files, and each file to the manifest. A file in
 * which no run counts is an error, as is a program without a run at N. */
int import_runs(const CalibrationSettings *settings, cJSON *runs, cJSON *manifest, Error *error);

#endif
