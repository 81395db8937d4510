/* The three sentences with which a sweep's report opens. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_OPENING_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_OPENING_H

#include "plots/reports/common/decision_tables.h"

/* The case whose before and after the first screen shows: the decision's, or else the best. */
typedef struct {
    size_t row; /* the summary's count of rows if there is none */
    Label heading;
} ShownCase;

/* `baseline` is the one that the study names, in plain words, or NULL. If nothing is compared, it
 * fills the lead table too. */
ShownCase open_sweep(Report *report, const Table *summary, const DecisionTables *tables,
                     const char *baseline);

#endif
