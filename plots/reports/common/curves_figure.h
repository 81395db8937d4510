/* K_s against K_f. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_CURVES_FIGURE_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_CURVES_FIGURE_H

#include "plots/reports/common/contents.h"

/* A curve's name, from any of its rows. */
typedef Label (*CurveLabel)(const Table *curves, size_t row);

/* From a table with a row for each width, in which a curve's rows are together. */
void add_curves(Gallery *gallery, const Table *curves, CurveLabel label);
/* From the profile that a replay used. */
int add_curves_figure(Report *report, Error *error);

#endif
