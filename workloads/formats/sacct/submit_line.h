/* The dependencies, the array throttle and the threads in the command that submitted a Slurm job.
 */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_SUBMIT_LINE_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_SUBMIT_LINE_H

#include "workloads/formats/format.h"

/* Sets the hold of a job that has its id, but for the delay. Its `after` points into `buffer`. */
int sacct_read_submit_line(Span line, Text *buffer, Record *job, Error *error);
/* What `-n` and `-c` ask for; each is 0 if the line does not say. */
Ranks sacct_ranks_asked(Span line);

#endif
