/* Energy and charges in a report. Tables from before these columns give nothing. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_COSTS_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_COSTS_H

#include "plots/reports/common/contents.h"
#include "plots/reports/common/who_pays.h"

#define COST_HEADINGS "Core-hours charged\tEnergy, kWh"

/* Four significant digits, or a whole number from 1,000. */
Label amount_label(double amount);
/* A row's two cells under those headings, each after a tab. */
void add_cost_cells(Text *rows, const Table *table, size_t row);
/* A line for an answer's findings, which sets a result against its baseline. */
void add_costs_finding(Text *out, const char *lead, Payers payers);
/* The tables by partition, account and user, from a run's breakdown.csv. */
void add_breakdown_tables(Text *html, const Table *breakdown);

#endif
