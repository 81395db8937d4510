#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_FIGURES_H

#include "plots/reports/sweep/panel.h"

/* A logarithmic x axis, marked with the panel's sizes if there is one and they are few, else with
 * round numbers. Marks that would touch are left out. */
void figure_add_size_axis(Figure *figure, double least, double most, const Panel *panel);

/* Adds up to six figures. */
void add_panel_figures(Gallery *gallery, const Panel *panel);

#endif
