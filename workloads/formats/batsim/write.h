#ifndef FRAGSIM_WORKLOADS_FORMATS_BATSIM_WRITE_H
#define FRAGSIM_WORKLOADS_FORMATS_BATSIM_WRITE_H

#include "base/io/output.h"
#include "workloads/workload.h"

/* Writes a workload as Batsim's JSON, with a resource for each core. It reads back the same.
 * `version` is Batsim's: 4 and 5 each refuse the other's name for a delay profile. */
int batsim_write(const Workload *workload, int64_t processors, int64_t version, Output *output,
                 Error *error);

#endif
