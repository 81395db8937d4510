/* What a job's script has noted (jobs/script/job.sh): a line `fragsim-run 1`, and then lines of an
 * event, an instant and a number. */
#ifndef FRAGSIM_JOBS_SERVER_RECORD_H
#define FRAGSIM_JOBS_SERVER_RECORD_H

#include "jobs/home.h"

enum { RECORD_VERSION = 1 };

/* Of its last start, but for the counts. An instant that has not come is TIME_NONE. */
typedef struct {
    Time started, launched, exited, stopped, ended, last;
    int64_t nodes, code;
    int64_t checkpoints, restarts;
    const char *failed_stage; /* or NULL */
} JobRecord;

/* One that is not there has no events. */
int record_of_run(JobRecord *record, const Home *home, const Run *run, Error *error);
/* Sets the run's shares of MPI and I/O from what the timing library wrote, if anything. */
void record_read_shares(const Home *home, Run *run);
/* Removes all that the script noted, once the history has it. */
void record_remove(const Home *home, const Run *run);

#endif
