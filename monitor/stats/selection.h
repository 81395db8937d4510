/* The options of `stats`: which samples count, and how they are grouped. */
#ifndef FRAGSIM_MONITOR_STATS_SELECTION_H
#define FRAGSIM_MONITOR_STATS_SELECTION_H

#include "base/options/option.h"
#include "monitor/store/query.h"

typedef struct {
    int64_t by;
    double min_occupancy, min_gpu;
    Time min_runtime;
    const char *from, *to;
    StringList metrics;
    bool skip_bad_lines;
} SampleSelection;

extern const Option sample_selection_options[];

/* Sets what a store can apply itself. */
int sample_selection_apply(const SampleSelection *selection, SampleQuery *query, Error *error);
SampleTag sample_selection_tag(const SampleSelection *selection);
bool sample_selection_keeps(const SampleSelection *selection, const Sample *sample);

bool sample_selection_shows(const SampleSelection *selection, const char *metric);
/* After reading, when the store's own metrics are known too. */
int sample_selection_check_metrics(const SampleSelection *selection, const MetricCatalog *metrics,
                                   Error *error);

#endif
