/* Two times for each group of jobs, as a grey bar above a blue one. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_PAIRED_BARS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_PAIRED_BARS_H

#include "plots/render/figure.h"

typedef struct {
    Label label;
    double first, second; /* in seconds */
} PairedBar;

typedef struct {
    const char *measure, *first, *second;
} BarTitles;

/* NULL for fewer than two groups, which a sentence tells better. */
Figure *add_paired_bars(Gallery *gallery, const char *name, BarTitles titles, const PairedBar *bars,
                        size_t count);

#endif
