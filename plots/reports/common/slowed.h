/* The section on whom co-scheduling slows. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_SLOWED_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_SLOWED_H

#include "plots/reports/common/contents.h"

/* The table of programs from slowed.csv, and the matrix of pairs, where the folder has them. */
int show_slowed(Report *report, Error *error);

#endif
