#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_FIGURES_H

#include "plots/reports/sweep/panel.h"

/* A logarithmic x axis, marked with the panel's sizes if there is one and they are few, else with
 * round numbers. Marks that would touch are left out. */
void figure_add_size_axis(Figure *figure, double least, double most, const Panel *panel);

/* Adds a row's point to a line against machine size. A speed-up can jump from one size to the next,
 * so points are joined only where the line `follows`, or `is_followed` by, one of the very next
 * size. */
void figure_add_size_point(Figure *figure, const Table *summary, size_t row, const char *column,
                           bool follows, bool is_followed);
/* For the caption of such a figure. */
#define SIZE_MARKS \
    " Only sizes one node apart are joined. Bands and bars are " \
    "95% intervals."

/* Adds up to six figures, and none that would be one point. */
void add_panel_figures(Gallery *gallery, const Panel *panel);

#endif
