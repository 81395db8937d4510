/* Groups in the order in which they are worth calibrating: spreading a program helps where its
 * cores wait for memory, and matters as much as it runs. */
#ifndef FRAGSIM_MONITOR_STATS_RANKING_H
#define FRAGSIM_MONITOR_STATS_RANKING_H

#include "monitor/stats/summary.h"

#define STALLS_METRIC "memory_stall_share"
#define BANDWIDTH_METRIC "memory_gb_s"

/* The reals are means, and NAN where they were not measured. */
typedef struct {
    const char *group;
    double rank;
    /* The mean of its stalls and its bandwidth, each as a share of the highest of the groups
     * with notable core time, and at most 1. */
    double score;
    double memory_stall_share, memory_gb_s;
    double core_hours, occupancy, gpu_utilization;
    int64_t samples;
    double core_hours_at_stake; /* the score times the core-hours */
} RankedGroup;

extern const Field ranked_group_fields[];

bool ranking_uses(const MetricCatalog *metrics, size_t metric);
/* Sets the scores and the stakes from the stalls, the bandwidths and the core-hours. */
void ranking_score(RankedGroup *rows, size_t count);
/* A row for each group, which the caller frees: by stake, and those without a score after them by
 * core time. NULL when memory ran out. */
RankedGroup *ranking_create(const SampleSummary *summary);

#endif
