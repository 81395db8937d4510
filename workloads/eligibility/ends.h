/* When each user's jobs ended in the log, which shows what a job was waiting for. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_ENDS_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_ENDS_H

#include "workloads/workload.h"

typedef struct {
    Time time;
    uint32_t user, job;
} RecordedEnd;

/* Start from {0}. */
typedef struct {
    RecordedEnd *ends; /* by user, time and job */
    size_t count;
} RecordedEnds;

int recorded_ends_init(RecordedEnds *ends, const Workload *workload, Error *error);
void recorded_ends_free(RecordedEnds *ends);

/* The last end, from `from` to `to`, of a job of this user that stands before `job`; or NULL. */
const RecordedEnd *recorded_ends_find(const RecordedEnds *ends, uint32_t user, size_t job,
                                      Time from, Time to);

#endif
