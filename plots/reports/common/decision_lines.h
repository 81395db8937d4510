/* A recommended setting as the lines of a class file. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_LINES_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_DECISION_LINES_H

#include "plots/reports/common/contents.h"

/* Sets the answer's class lines from decision.csv; they are indented as a class's keys are. */
void add_class_lines(Report *report, const Table *decision);

#endif
