#ifndef FRAGSIM_NPB_RUNNER_RESULTS_TABLES_H
#define FRAGSIM_NPB_RUNNER_RESULTS_TABLES_H

#include "base/folders/folder.h"
#include "npb_runner/results/results.h"

/* Adds profile.csv, summary.csv and the tables behind the figures to the folder at `path`. */
int calibration_tables_write(Folder *folder, const char *path, const Results *results,
                             const cJSON *runs, Error *error);

#endif
