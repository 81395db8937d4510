/* What `stats --sacct` found: the programs to calibrate, and the job names that stand for them. */
#ifndef FRAGSIM_PLOTS_REPORTS_STATS_JOINED_H
#define FRAGSIM_PLOTS_REPORTS_STATS_JOINED_H

#include "plots/reports/common/contents.h"

/* If the folder holds a join, its answer and its plan take the first screen. */
int report_add_join(Report *report, Error *error);

#endif
