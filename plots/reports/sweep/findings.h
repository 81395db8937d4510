#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_FINDINGS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_FINDINGS_H

#include "plots/reports/sweep/panel.h"

/* On which sizes and from which share the method gains, where it loses, and by how much. */
void add_panel_findings(Text *out, const Panels *panels);

#endif
