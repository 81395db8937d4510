/* What a sweep shows against the failure rate or the checkpoint interval, if it varies them. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_FAILURE_TRENDS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_FAILURE_TRENDS_H

#include "plots/reports/common/contents.h"

/* Adds findings and figures, of which one leads, and the opening sentences if nothing is compared.
 */
void add_failure_trends(Report *report, const Table *summary);

#endif
