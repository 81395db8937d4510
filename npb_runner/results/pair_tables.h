#ifndef FRAGSIM_NPB_RUNNER_RESULTS_PAIR_TABLES_H
#define FRAGSIM_NPB_RUNNER_RESULTS_PAIR_TABLES_H

#include "base/folders/folder.h"
#include "npb_runner/results/pair_results.h"

/* Adds pairs.csv, summary.csv, counters.csv and failures.csv to the folder. */
int pair_tables_write(Folder *folder, const PairResults *pairs, const Results *compact,
                      const cJSON *runs, Error *error);

#endif
