/* The summary of a replay. docs/outputs.md defines each key. */
#ifndef FRAGSIM_SIM_METRICS_METRICS_H
#define FRAGSIM_SIM_METRICS_METRICS_H

#include "base/field.h"
#include "sim/metrics/fairness.h"
#include "sim/metrics/machine_use.h"
#include "sim/metrics/percentiles.h"

/* Jobs by N: one node, and up to a 16th, a quarter, half and all of the machine. Then the same
 * jobs again, by whether they were fragmented. */
typedef enum {
    GROUP_SINGLE,
    GROUP_SMALL,
    GROUP_MEDIUM,
    GROUP_LARGE,
    GROUP_HUGE,
    GROUP_FRAGMENTED,
    GROUP_OTHER,
    GROUP_COUNT
} JobGroup;

/* Unsigned comparisons are summed by their carries, with no branch. No limit is below 1. */
static inline size_t group_by_width(int32_t nodes, int32_t machine)
{
    uint32_t n = (uint32_t)nodes;
    uint32_t all = (uint32_t)machine;
    return (size_t)(n > 1) + (n > all / 16 + (all < 16)) + (n > all / 4 + (all < 4)) +
           (n > all / 2 + (all < 2));
}

/* Calls X with each group and the start of its keys. */
#define FOR_EACH_WIDTH_GROUP(X) \
    X(GROUP_SINGLE, "single"), X(GROUP_SMALL, "small"), X(GROUP_MEDIUM, "medium"), \
        X(GROUP_LARGE, "large"), X(GROUP_HUGE, "huge")
#define FOR_EACH_GROUP(X) \
    X(GROUP_FRAGMENTED, "fragmented"), X(GROUP_OTHER, "other"), FOR_EACH_WIDTH_GROUP(X)

typedef struct {
    int64_t jobs;
    Time mean_wait, mean_turnaround;
} GroupMeans;

typedef struct {
    int64_t jobs, skipped, rejected, killed, fragmented, killed_by_widening;
    int64_t coscheduled, slowed;
    double max_job_slowdown;
    int64_t interrupted, abandoned, failures;
    LeftOut left_out;
    int64_t curve_jobs[CURVE_KINDS];
    double curve_core_share[CURVE_KINDS];
    Time makespan, area_bound, mean_wait, mean_held, max_wait, mean_turnaround;
    Percentiles wait, turnaround;
    Fairness fairness;
    double mean_bounded_slowdown, utilization, offered_load, bound_ratio;
    double used, natural_fragmentation, artificial_fragmentation, external_fragmentation;
    double external_with_queue;
    double availability, unproductive_loss, lost_work, checkpoint_time;
    double charged_core_hours;
    double energy_kwh; /* left to whoever has the cluster */
    GroupMeans groups[GROUP_COUNT];
} Metrics;

/* Those without a label come last, and are left out of the table for people. */
extern const Field metric_fields[];

/* With no job simulated, the times and shares are unknown. If `as_fragmented` is not NULL, it says
 * for each request whether it counts in GROUP_FRAGMENTED. */
int metrics_compute(Metrics *metrics, const Schedule *schedule, ReplaySite site,
                    const bool *as_fragmented, Error *error);

#endif
