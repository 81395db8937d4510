/* What turns the jobs as they were read into a workload that can be replayed. */
#ifndef FRAGSIM_WORKLOADS_FINISH_H
#define FRAGSIM_WORKLOADS_FINISH_H

#include "workloads/workload.h"

/* Drops and counts unusable jobs, fills in missing estimates, and orders by submit time. */
int workload_finish(Workload *workload, Error *error);

#endif
