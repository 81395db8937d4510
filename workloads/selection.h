/* The filters that work on a workload once it is read. */
#ifndef FRAGSIM_WORKLOADS_SELECTION_H
#define FRAGSIM_WORKLOADS_SELECTION_H

#include "workloads/formats/log_clock.h"

/* Times from the first up to, but without, the second. */
typedef struct {
    Time from, to;
} Period;

/* Either edge may be NULL. */
int period_parse(Period *period, const char *from, const char *to, LogClock clock, Error *error);

/* Before workload_finish, so that jobs outside it are not counted as skipped. */
void workload_keep_period(Workload *workload, Period period);

/* After it. A duplicate has an earlier job's id, submit time, run time and cores; those that are
 * not dropped get a warning. A head of 0 keeps all. */
int workload_find_duplicates(Workload *workload, bool drops, Error *error);
void workload_keep_head(Workload *workload, size_t head);

#endif
