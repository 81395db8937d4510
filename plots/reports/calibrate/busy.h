/* Whether other work ran on the nodes during a calibration, as far as its counters prove that. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_BUSY_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_BUSY_H

#include "plots/reports/calibrate/tables.h"

/* Adds a sentence to the headline, or nothing. */
void add_busy_warning(Text *headline, const CalibrationTables *tables);

#endif
