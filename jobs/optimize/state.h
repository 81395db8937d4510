/* The file from which an optimisation resumes. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_STATE_H
#define FRAGSIM_JOBS_OPTIMIZE_STATE_H

#include "jobs/optimize/optimization.h"

#define OPTIMIZATION_FILE "optimization.json"

enum { OPTIMIZATION_VERSION = 1, BUDGET_LIMIT = 10000 };

/* Adds the file's trials to an optimisation that has none, unless it holds another problem. */
int optimization_read(Optimization *optimization, const char *path, Error *error);
/* The file is replaced in one step. */
int optimization_write(const Optimization *optimization, const char *path, Error *error);

#endif
