/* The ceiling that binds each program, its headroom, and what usually helps there. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_ROOFLINE_ADVICE_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_ROOFLINE_ADVICE_H

#include "plots/reports/calibrate/tables.h"

/* Adds nothing if no width has a headroom. */
void add_roofline_advice(Report *report, const CalibrationTables *tables);

#endif
