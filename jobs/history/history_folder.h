/* The result folder of `job history`. */
#ifndef FRAGSIM_JOBS_HISTORY_HISTORY_FOLDER_H
#define FRAGSIM_JOBS_HISTORY_HISTORY_FOLDER_H

#include "jobs/history/history.h"

/* Writes summary.csv, predictions.csv, jobs.csv, workload.csv and profile.csv. A later history of
 * the same root replaces them without force. */
int history_write_folder(const JobHistory *history, const Runs *runs, const char *root,
                         const char *path, bool force, Error *error);

#endif
