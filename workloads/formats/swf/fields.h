/* The fields of a job line in the Standard Workload Format, counted from 0. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SWF_FIELDS_H
#define FRAGSIM_WORKLOADS_FORMATS_SWF_FIELDS_H

#include "base/types.h"

enum {
    SWF_ID,
    SWF_SUBMIT,
    SWF_WAIT,
    SWF_RUNTIME,
    SWF_ALLOCATED,
    SWF_REQUESTED = 7,
    SWF_ESTIMATE,
    SWF_STATUS = 10,
    SWF_USER,
    SWF_GROUP,
    SWF_EXECUTABLE,
    SWF_QUEUE,
    SWF_PARTITION,
    SWF_PRECEDING,
    SWF_THINK_TIME,
    SWF_FIELD_COUNT
};

/* Statuses 2 to 4 mark the parts of a job that ran in several goes. */
static inline bool swf_marks_part(int64_t status)
{
    return status >= 2 && status <= 4;
}

#endif
