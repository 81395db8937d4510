/* A calibration's figures. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_FIGURES_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_FIGURES_H

#include "plots/reports/calibrate/tables.h"

void add_calibration_figures(Gallery *gallery, const CalibrationTables *tables);

#endif
