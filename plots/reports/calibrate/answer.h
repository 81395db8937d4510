/* A calibration in words. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_ANSWER_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_ANSWER_H

#include "plots/reports/calibrate/tables.h"

/* Sets the headline and the findings. */
void answer_calibration(Answer *answer, const CalibrationTables *tables);

#endif
