/* Finds jobs that wait for each other. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_CYCLES_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_CYCLES_H

#include "workloads/holds.h"

/* A job on a cycle of dependencies and its predecessor there. 1 if there is one, else 0 or -1. */
int holds_find_cycle(const Holds *holds, size_t job_count, uint32_t pair[2], Error *error);

#endif
