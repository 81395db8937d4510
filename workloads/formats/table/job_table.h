#ifndef FRAGSIM_WORKLOADS_FORMATS_TABLE_JOB_TABLE_H
#define FRAGSIM_WORKLOADS_FORMATS_TABLE_JOB_TABLE_H

#include "base/io/csv.h"
#include "base/io/output.h"
#include "workloads/workload.h"

CsvHeader job_table_find_header(Span start);
/* Whether a file's first block holds a job table's header, perhaps below a title. */
bool job_table_has_header(Span start);

/* Writes a workload as a job table that reads back the same, with each column that some job has. */
int job_table_write(const Workload *workload, Output *output, Error *error);
/* The same with `state`, if the times of some job hide whether it ran into its limit. */
int job_table_write_with_states(const Workload *workload, Output *output, Error *error);

#endif
