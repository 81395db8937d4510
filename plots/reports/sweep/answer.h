#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_ANSWER_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_ANSWER_H

#include "plots/reports/sweep/panel.h"

/* On which sizes and from which share the method gains, where it loses, and by how much. */
void answer_sweep(Answer *answer, const Panels *panels, bool what_if);

/* The row of the size with the strongest effect at the highest share. */
size_t panel_strongest_row(const Panel *panel);

#endif
