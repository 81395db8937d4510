/* The job table's column `after`, which other formats' dependencies are put into as well.
 *
 * It lists [start:]ID[@LAG], parted by blanks, commas, semicolons, + or :, or by ? if any one is
 * enough. An array's id stands for its tasks. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_AFTER_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_AFTER_H

#include "workloads/workload.h"

#define NO_PREDECESSOR UINT32_MAX

/* Jobs by a name that several may share: each name's last job, and each job's forerunner. */
typedef struct {
    Names names;
    uint32_t *last, *previous;
} JobChains;

/* Start from {0}; it is filled when it is first needed. */
typedef struct {
    JobChains by_id, by_array;
} JobIndex;

void job_index_free(JobIndex *index);

/* Adds the dependencies that `text` gives a job, and counts those on jobs that are not there. Of
 * several jobs with one id, it takes the last that was submitted by `eligible`. */
int after_resolve(JobIndex *index, Workload *workload, size_t job, Span text, Time eligible,
                  Error *error);
void after_add_text(Text *out, const Workload *workload, size_t job);

#endif
