/* Policies, orders and modes side by side. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_COMPARISON_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_COMPARISON_H

#include "plots/reports/common/contents.h"

/* A figure of each set of options at its highest share, if there are several or it is `alone`. */
int add_comparison_figure(Gallery *gallery, const Table *summary, const char *baseline, bool alone,
                          Error *error);
/* The answer of a study that names its baseline. Gives the row of the best cell; 0 if none is
 * compared. */
int answer_comparison(Answer *answer, const Table *summary, const char *baseline, size_t *best,
                      Error *error);

#endif
