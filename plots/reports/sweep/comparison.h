/* Policies, orders and modes side by side. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_COMPARISON_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_COMPARISON_H

#include "plots/reports/common/contents.h"

/* Draws each set of options at its highest share, unless that is one point, and makes it the lead
 * figure. In a sweep over sizes, the lead shows only the site of `lead_row`, if that is a row. */
int add_comparison_figures(Report *report, const Table *summary, size_t lead_row, Error *error);
/* A line for each set of options, in a study that names its baseline. */
int add_comparison_findings(Text *out, const Table *summary, Error *error);

#endif
