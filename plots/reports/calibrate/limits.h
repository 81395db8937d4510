/* What a calibration did and did not measure. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_LIMITS_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_LIMITS_H

#include "plots/reports/calibrate/tables.h"

/* Adds a line for each limit. */
void add_calibration_limits(Text *out, const CalibrationTables *tables, const cJSON *manifest);

#endif
