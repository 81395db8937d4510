/* What `run --compare-recorded` adds to a report. */
#ifndef FRAGSIM_PLOTS_REPORTS_RUN_RECORDED_WAITS_H
#define FRAGSIM_PLOTS_REPORTS_RUN_RECORDED_WAITS_H

#include "plots/reports/common/contents.h"

/* Nothing, if the folder has no such tables. */
int add_recorded_waits(Report *report, Error *error);

#endif
