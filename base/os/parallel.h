/* Runs numbered tasks on several threads. */
#ifndef FRAGSIM_BASE_OS_PARALLEL_H
#define FRAGSIM_BASE_OS_PARALLEL_H

#include "base/error.h"

/* `worker` is below the thread count, and is 0 on the calling thread. */
typedef int (*Task)(void *context, size_t index, size_t worker, Error *error);

/* Runs tasks 0 to count - 1 and stops at a failure. The error is that of the lowest task that
 * fails, so it does not depend on the number of threads. */
int parallel_for(size_t count, size_t threads, Task task, void *context, Error *error);

#endif
