/* The bounds of applicability: where each mode gains, and how far the profile may be off. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDS_H

#include "plots/reports/common/contents.h"

/* Adds the tables. */
int add_bounds(Report *report, const Table *summary, Error *error);

#endif
