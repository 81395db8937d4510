/* The distribution of each metric in each group of samples, from one pass in bounded memory. */
#ifndef FRAGSIM_MONITOR_STATS_SUMMARY_H
#define FRAGSIM_MONITOR_STATS_SUMMARY_H

#include "base/field.h"
#include "monitor/stats/outliers.h"
#include "monitor/stats/selection.h"

typedef struct {
    int64_t count;
    double mean, stddev, min, q1, median, q3, p95, max;
} Distribution;

extern const Field distribution_fields[];

typedef struct {
    int64_t read, kept; /* of the kinds that the grouping uses */
    double tolerance;   /* as value_counts_tolerance */
    size_t groups;
    /* The metrics that are shown: the built-in ones in their order, and then others by name. */
    uint32_t shown[METRIC_LIMIT];
    size_t shown_count;
} SummaryFacts;

typedef struct SampleSummary SampleSummary;

typedef bool (*MetricFilter)(const MetricCatalog *metrics, size_t metric);

/* It gathers the metrics that the selection shows, and those that are `also_needed`. The selection
 * and the metrics must outlive it. NULL when memory ran out. */
SampleSummary *sample_summary_create(const SampleSelection *selection, const MetricCatalog *metrics,
                                     MetricFilter also_needed);
void sample_summary_destroy(SampleSummary *summary);

int sample_summary_add(SampleSummary *summary, const Sample *sample, Error *error);
/* Ends the adding; needed for what follows. */
int sample_summary_finish(SampleSummary *summary, Error *error);

const SummaryFacts *sample_summary_facts(const SampleSummary *summary);
const MetricCatalog *sample_summary_metrics(const SampleSummary *summary);
/* Groups are in the order of their names. */
const char *sample_summary_group(const SampleSummary *summary, size_t group);
int64_t sample_summary_group_size(const SampleSummary *summary, size_t group);
/* Without values, the count is 0 and the rest NAN. */
Distribution sample_summary_distribution(const SampleSummary *summary, size_t group,
                                         uint32_t metric);
/* Without values, there are none. */
Outliers sample_summary_outliers(const SampleSummary *summary, size_t group, uint32_t metric);

#endif
