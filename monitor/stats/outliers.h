/* Tukey's box plot: the whiskers end at the last values within 1.5 interquartile ranges of the box,
 * and the values beyond them are outliers. */
#ifndef FRAGSIM_MONITOR_STATS_OUTLIERS_H
#define FRAGSIM_MONITOR_STATS_OUTLIERS_H

#include "monitor/stats/value_counts.h"

enum { OUTLIER_STEPS = 40 };

typedef struct {
    double whisker;
    int64_t count; /* of the samples beyond it */
    /* Some of them to draw, the farthest first. The way from the extreme to the whisker is cut into
     * equal steps, and each step gives its farthest value, so a lone one is never left out. */
    double shown[OUTLIER_STEPS];
    size_t shown_count;
} Tail;

typedef struct {
    Tail low, high;
} Outliers;

Outliers outliers_of(SeriesValues values, double q1, double q3);

#endif
