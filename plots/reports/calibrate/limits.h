/* What a calibration did and did not measure. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_LIMITS_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_LIMITS_H

#include "plots/reports/calibrate/tables.h"

/* Adds a line for each limit. */
void add_calibration_limits(Text *out, const CalibrationTables *tables, const cJSON *manifest);
/* Adds a sentence and a space if --precision was asked for and not reached. */
void add_missed_precision(Text *out, const Table *summary, const cJSON *manifest);

#endif
