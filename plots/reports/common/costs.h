/* Energy and charges in a report. Tables from before these columns give nothing. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_COSTS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_COSTS_H

#include "plots/reports/common/contents.h"
#include "plots/reports/common/who_pays.h"

#define COST_HEADINGS "Core-hours charged\tEnergy, kWh"

/* A row's two cells under those headings, each after a tab. */
void add_cost_cells(Text *rows, const Table *table, size_t row);
/* A line for an answer's findings, which sets a result against its baseline. */
void add_costs_finding(Text *out, const char *lead, Payers payers);
/* The tables by partition, account and user, from a run's breakdown.csv. */
int add_breakdown_tables(Report *report, Error *error);

#endif
