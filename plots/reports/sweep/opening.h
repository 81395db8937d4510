/* The three sentences with which a sweep's report opens. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_OPENING_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_OPENING_H

#include "plots/reports/common/decision_tables.h"

/* `baseline` is the one that the study names, in plain words, or NULL. Gives the row that the first
 * screen is about: the decision's, or else the best. If nothing is compared it gives the number of
 * rows, and fills the lead table too. */
size_t open_sweep(Report *report, const Table *summary, const DecisionTables *tables,
                  const char *baseline);
/* "On 16 nodes" */
Label case_heading(const Table *summary, size_t row);

#endif
