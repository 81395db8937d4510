/* What `indicators --by app` adds to the report. */
#ifndef FRAGSIM_PLOTS_REPORTS_INDICATORS_APPS_H
#define FRAGSIM_PLOTS_REPORTS_INDICATORS_APPS_H

#include "plots/reports/common/contents.h"

/* Nothing for a folder without apps.csv. Its table takes the place of the main one. */
int report_add_apps(Report *report, Error *error);

#endif
