/* The part of a report that `advise` and `sweep` share: what a stored decision shows. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_H

#include "plots/reports/common/decision_tables.h"

/* Adds all but the opening sentences: the lead table, who gains and who pays, the checks, and what
 * to do. `scope` names the case that the table is of. Sets the lead figure if there is none yet. */
void show_decision(Report *report, const DecisionTables *tables, const char *scope);
/* A section from a table such as checks.csv. */
void show_checks(Report *report, const Table *checks, const char *title);

#endif
