/* What a sweep's answer rests on. */
#ifndef FRAGSIM_PLOTS_REPORTS_SWEEP_LIMITS_H
#define FRAGSIM_PLOTS_REPORTS_SWEEP_LIMITS_H

#include "plots/reports/common/contents.h"

/* True if it rests on randomly assigned curves or emulated nodes. */
bool sweep_is_what_if(const Report *report, const Table *summary);
/* `baseline` says what the cells are compared with; NULL if they are with nothing. */
void add_sweep_limits(Report *report, const Table *summary, const char *baseline);

#endif
