/* What a job's output says: its step, its error and its result. Only a file's last MiB is read. */
#ifndef FRAGSIM_JOBS_SERVER_PROGRESS_H
#define FRAGSIM_JOBS_SERVER_PROGRESS_H

#include "jobs/run.h"

/* Sets the run's step, steps and error, which `runs` keeps. */
void progress_read(Run *run, Runs *runs);
/* The last match of the run's pattern, or without one the last line. */
void progress_read_result(Run *run, Runs *runs);
/* A file's last line that is not blank, or NULL. */
const char *progress_last_line(const char *folder, const char *name, Runs *runs);

#endif
