/* The report of `calibrate --pairs`. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_PAIRS_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_PAIRS_H

#include "plots/reports/calibrate/tables.h"

/* All of it but the failures and the absent counters, which are told as for curves. */
int report_pairs(Report *report, const CalibrationTables *tables, Error *error);

#endif
