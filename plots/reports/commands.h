/* Each command's folder here fills a report from that command's tables. plots/report.c lists them.
 */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMANDS_H
#define FRAGSIM_PLOTS_REPORTS_COMMANDS_H

#include "plots/reports/common/contents.h"

int report_of_run(Report *report, Error *error);
int report_of_sweep(Report *report, Error *error);
int report_of_advice(Report *report, Error *error);
int report_of_audit(Report *report, Error *error);
int report_of_fit(Report *report, Error *error);
int report_of_calibration(Report *report, Error *error);
int report_of_indicators(Report *report, Error *error);
int report_of_history(Report *report, Error *error);
int report_of_inspection(Report *report, Error *error);
int report_of_samples(Report *report, Error *error);

#endif
