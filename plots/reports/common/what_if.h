/* Replays of a fitted folder, under both the fitted and the plain model. */
#ifndef FRAGSIM_PLOTS_REPORTS_COMMON_WHAT_IF_H
#define FRAGSIM_PLOTS_REPORTS_COMMON_WHAT_IF_H

#include "plots/reports/common/contents.h"

/* A row's mean wait under the fitted and the plain model. */
void add_what_if_sentence(Text *out, const Table *what_if, size_t row);
/* Puts those before a report's other findings, and adds the table. Nothing, if the folder has none.
 */
int add_what_if(Report *report, Error *error);

#endif
