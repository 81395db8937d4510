/* The options of `stats`: which samples count, and how they are grouped. */
#ifndef FRAGSIM_MONITOR_STATS_SELECTION_H
#define FRAGSIM_MONITOR_STATS_SELECTION_H

#include "base/options/option.h"
#include "monitor/stats/lifetimes.h"

#define NO_GROUP "(none)" /* of the samples without the tag */

typedef struct {
    SampleTag tags[SAMPLE_TAGS];
    size_t count;
    char name[64]; /* such as app,user */
} Grouping;

typedef struct {
    const char *by;
    double min_occupancy, min_gpu;
    Time min_runtime, min_lifetime;
    const char *from, *to;
    StringList metrics;
    bool skip_bad_lines;
    Grouping grouping;          /* sample_selection_apply reads it from `by` */
    const Lifetimes *lifetimes; /* with `min_lifetime`, once they have been found */
} SampleSelection;

extern const Option sample_selection_options[];

/* Reads the grouping, and sets what a store can apply itself. */
int sample_selection_apply(SampleSelection *selection, SampleQuery *query, Error *error);
bool sample_selection_is_by(const SampleSelection *selection, SampleTag only_tag);
/* The name of a sample's group, which may be built in `buffer`. Several tags are joined by slashes,
 * which no name from the agent has. In other names a slash is %2F, and a percent sign %25. */
Span sample_selection_group(const SampleSelection *selection, const Sample *sample, Text *buffer);
bool sample_selection_keeps(const SampleSelection *selection, const Sample *sample);

bool sample_selection_shows(const SampleSelection *selection, const char *metric);
/* After reading, when the store's own metrics are known too. */
int sample_selection_check_metrics(const SampleSelection *selection, const MetricCatalog *metrics,
                                   Error *error);

#endif
