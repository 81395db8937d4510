/* The study's second conclusion: the external fragmentation from which extra nodes pay. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDARY_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDARY_H

#include "plots/reports/common/contents.h"
#include "plots/reports/sweep/panel.h"

/* A section, with a figure of the first panel, if the sweep is over sizes. */
void add_boundaries(Report *report, const Panels *panels);

#endif
