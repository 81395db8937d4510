/* The row that sacct prints for several tasks of an array, such as `8_[1-3,7%2]`. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_ARRAYS_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_ARRAYS_H

#include "workloads/formats/format.h"

/* Adds a job for each task, or a single one if the id is no whole list of ranges. `tasks` counts
 * those of the dump, which have a limit. */
int sacct_add_tasks(const Reading *reading, const Record *row, int64_t *tasks, Error *error);

#endif
