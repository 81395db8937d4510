/* The share of the jobs up to each wait or slowdown, as one or two lines. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DISTRIBUTIONS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DISTRIBUTIONS_H

#include "plots/reports/common/contents.h"

/* The first line is the one that the second is set against; its column may be empty. */
typedef struct {
    const char *name;
    const char *columns[2], *titles[2];
    bool is_slowdown;
} Distribution;

/* From a table with a `quantile` column. NULL if all its values would be drawn at one place. */
Figure *add_distribution(Gallery *gallery, const Table *quantiles, Distribution distribution);
/* Those of the wait and of the slowdown, before and after, from distributions.csv. */
int add_distribution_figures(Report *report, const char *after, Error *error);

#endif
