/* The bounds of applicability: where each mode gains, how far the profile may be off, and what to
 * set. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_BOUNDS_H

#include "plots/reports/common/contents.h"

/* Sets the answer's advice, and adds the tables. */
int add_bounds(Report *report, const Table *summary, bool what_if, Error *error);

#endif
