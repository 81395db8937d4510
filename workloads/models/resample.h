/* A log drawn from the users of another, after Zakay and Feitelson, "Workload resampling for
 * performance evaluation of parallel job schedulers" (2014). Each user's jobs move together by
 * whole weeks, so sessions and the daily and weekly cycles stay. */
#ifndef FRAGSIM_WORKLOADS_MODELS_RESAMPLE_H
#define FRAGSIM_WORKLOADS_MODELS_RESAMPLE_H

#include "workloads/workload.h"

/* Fails, with the reason, unless the log has two users and two weeks. */
int resample_check(const Workload *log, Error *error);

/* For a log that passed. `drawn` borrows all but its jobs, their details and their holds. Call
 * resample_free, and not workload_free, whether or not it fails. */
int resample_users(Workload *drawn, const Workload *log, int64_t seed, Error *error);
void resample_free(Workload *drawn);

#endif
