/* Turns a log's notes into the holds of its finished workload. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_ELIGIBILITY_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_ELIGIBILITY_H

#include "workloads/eligibility/notes.h"

#define NO_PREDECESSOR UINT32_MAX

/* Counts and warns of the dependencies on jobs that the workload lacks. A cycle is an error. */
int workload_find_holds(Workload *workload, const JobNotes *notes, Error *error);

/* A job on a cycle of dependencies and its predecessor there. 1 if there is one, else 0 or -1. */
int holds_find_cycle(const Holds *holds, size_t job_count, uint32_t pair[2], Error *error);

#endif
