/* The dependencies and the array throttle in the command that submitted a Slurm job. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_SUBMIT_LINE_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_SUBMIT_LINE_H

#include "workloads/formats/format.h"

/* Sets the hold of a job that has its id, but for the delay. Its `after` points into `buffer`. */
int sacct_read_submit_line(Span line, Text *buffer, Record *job, Error *error);

#endif
