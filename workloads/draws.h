/* Draws that depend only on a seed and a job's position, so that a job's luck does not change
 * with the machine, the share or the jobs after it. GSL's generators are sequential. */
#ifndef FRAGSIM_WORKLOADS_DRAWS_H
#define FRAGSIM_WORKLOADS_DRAWS_H

#include "workloads/workload.h"

#define SEED_LIMIT INT64_C(999999999999999) /* exact in JSON */

/* Each use of a seed has its own stream. */
typedef enum {
    DRAW_PICK,
    DRAW_APP,
    DRAW_MIX,
    DRAW_LAUNCH_ORDER,
    DRAW_PLAN,
    DRAW_FAILURE_TIME,
    DRAW_FAILED_NODE,
    DRAW_OUTAGE_NODE,
    DRAW_SERVICE,
    DRAW_CONTROL,
    DRAW_FORECAST
} DrawStream;

uint64_t draw_bits(int64_t seed, DrawStream stream, uint64_t position);
/* From 0 up to, but without, 1. */
double draw_fraction(int64_t seed, DrawStream stream, uint64_t position);
/* From 0 to count - 1. */
uint32_t draw_below(int64_t seed, DrawStream stream, uint64_t position, uint32_t count);

/* Sets, for each job, whether it may be fragmented: by its mark if it has one, else so that
 * `share` percent may. Those picked at one share are among those picked at a higher one. */
void pick_jobs(const Workload *workload, double share, int64_t seed, bool *picked);
/* Turns the picks into marks, in a workload that has details. */
int mark_picked_jobs(Workload *workload, double share, int64_t seed, Error *error);

#endif
