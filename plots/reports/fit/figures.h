/* The figures of a fit. */
#ifndef FRAGSIM_PLOTS_REPORTS_FIT_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_FIT_FIGURES_H

#include "plots/reports/common/contents.h"

enum { CAUSE_COUNT = 5 };

/* A share of the recorded wait, and its column in the summary. */
typedef struct {
    const char *column, *label, *phrase;
} Cause;

extern const Cause wait_causes[CAUSE_COUNT];

void add_periods_figure(Gallery *gallery, const Table *periods, double period);
void add_causes_figure(Gallery *gallery, const Table *summary);
void add_widths_figure(Gallery *gallery, const Table *widths);
/* Nothing for fewer than two. */
void add_partitions_figure(Gallery *gallery, const Table *partitions);

#endif
