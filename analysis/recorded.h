/* A replay's waits beside those that the log recorded, for the jobs that have both. */
#ifndef FRAGSIM_ANALYSIS_RECORDED_H
#define FRAGSIM_ANALYSIS_RECORDED_H

#include "sim/metrics/metrics.h"

enum { WAIT_GROUPS = GROUP_HUGE + 2, WAIT_QUANTILES = 201 };

typedef struct {
    Time mean, p50, p90, p99;
} Waits;

typedef struct {
    const char *group; /* `all`, or one by width */
    int64_t jobs;
    Waits recorded, simulated;
    double distance; /* the widest gap between the two distributions */
} WaitComparison;

typedef struct {
    WaitComparison groups[WAIT_GROUPS];
    Time quantiles[2][WAIT_QUANTILES]; /* of all, the recorded first */
} RecordedWaits;

bool workload_records_waits(const Workload *workload);
int recorded_compare(RecordedWaits *waits, const Schedule *schedule, Error *error);

cJSON *recorded_json(const RecordedWaits *waits);
void recorded_add_csv(Text *out, const RecordedWaits *waits);
void recorded_add_quantiles(Text *out, const RecordedWaits *waits);
void recorded_add_table(Text *out, const RecordedWaits *waits);

#endif
