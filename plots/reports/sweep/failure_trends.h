/* What a sweep shows against the failure rate or the checkpoint interval, if it varies them. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_FAILURE_TRENDS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_FAILURE_TRENDS_H

#include "plots/reports/common/contents.h"

/* Adds figures and findings, and a headline if the report has none that compares anything. */
void add_failure_trends(Report *report, const Table *summary);

#endif
