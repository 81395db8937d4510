/* Replays of a fitted folder, under both the fitted and the plain model. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_WHAT_IF_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_WHAT_IF_H

#include "plots/reports/common/contents.h"

/* Adds a finding for each of the first rows of what_if.csv, and what they rest on. */
void answer_what_if(Answer *answer, const Table *what_if);
/* Puts those before a report's other findings, and adds the table. Nothing, if the folder has none.
 */
int add_what_if(Report *report, Error *error);

#endif
