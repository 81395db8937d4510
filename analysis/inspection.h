/* What a workload holds. docs/outputs.md defines each key. */
#ifndef FRAGSIM_ANALYSIS_INSPECTION_H
#define FRAGSIM_ANALYSIS_INSPECTION_H

#include "base/field.h"
#include "base/folders/folder.h"
#include "workloads/workload.h"

typedef struct {
    const char *format, *processors_source;
    int64_t files, jobs, skipped, rejected, overruns, estimated_jobs, gpu_jobs;
    LeftOut left_out;
    double core_seconds, offered_load, cores_per_node;
    int64_t max_cores, processors, users;
    Time first_submit, last_submit, mean_runtime, max_runtime, mean_recorded_wait;
} Inspection;

extern const Field inspection_fields[];

/* Of a workload that keeps its users and extras. With `processors` 0, the machine is the log's. */
int inspect_workload(Inspection *inspection, const Workload *workload, int64_t processors,
                     Error *error);

/* Rows of `tag,name,jobs,core_seconds`: each tag's names that hold the most core time. */
int inspection_add_leaders(Text *out, const Workload *workload, Error *error);
/* Rows of `histogram,from,to,jobs,core_seconds`. */
void inspection_add_histograms(Text *out, const Workload *workload);

#endif
