/* Figures and tables from a table of indicators, with its columns `name` and `period`. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_INDICATOR_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_INDICATOR_FIGURES_H

#include "plots/reports/common/contents.h"

extern const char *const indicator_numbers[];

/* The breakdown of calendar time, and the spectrum of job sizes, of each whole period. */
void add_indicator_figures(Gallery *gallery, const Table *indicators);
/* The same breakdown for the months of one name, if it has any. */
void add_months_figure(Gallery *gallery, const Table *indicators, const char *name);

/* A column for each whole period. */
void add_indicator_table(Text *html, const Table *indicators);

/* "12.34%", or "-" */
Label percent_label(double share);
/* Without decimals, but a small share does not read as none. */
Label whole_percent_label(double share);

#endif
