/* Writes the Standard Workload Format. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SWF_WRITE_H
#define FRAGSIM_WORKLOADS_FORMATS_SWF_WRITE_H

#include "base/io/output.h"
#include "workloads/workload.h"

/* Of a workload that keeps its extras. Adds a line to `losses` for what the format cannot hold. */
int swf_write(const Workload *workload, int64_t processors, Output *output, Text *losses,
              Error *error);

#endif
