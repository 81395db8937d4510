/* The figures that a single replay and a sweep share. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_REPLAY_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_REPLAY_FIGURES_H

#include "plots/reports/common/contents.h"

/* The Gantt chart, load and queue of the replay that a summary's first row describes. */
int add_schedule_figures(Report *report, const Table *summary, Error *error);

/* The four shares of core time as stacked bars, in one or more panels. */
Figure *core_time_figure(Gallery *gallery, const char *suffix, size_t panels, const char *x_label);
void core_time_start_panel(Figure *figure, size_t panel, const char *title);
/* A bar from the columns of a row whose names start with `prefix`. */
void core_time_add_bar(Figure *figure, size_t position, const Table *summary, size_t row,
                       const char *prefix);

#endif
