/* The ways to use a node, side by side: what `advise` and `sweep` show of ways.csv. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_WAYS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_WAYS_H

#include "plots/reports/common/decision_tables.h"

/* Adds the section, once the answer's opening is written. A way that beats extra nodes gets a
 * sentence of that opening. A folder without the table adds nothing. */
void show_ways(Report *report, const DecisionTables *tables);
/* Adds whom co-scheduling slows, and its checks, if it is among the ways. */
int show_coscheduling(Report *report, const DecisionTables *tables, Error *error);

#endif
