/* Turns a log's notes into the holds of its finished workload. */
#ifndef FRAGSIM_WORKLOADS_ELIGIBILITY_ELIGIBILITY_H
#define FRAGSIM_WORKLOADS_ELIGIBILITY_ELIGIBILITY_H

#include "workloads/eligibility/notes.h"

/* A batch system notes that a job is eligible when it next looks, within seconds as a rule. So one
 * that became eligible this soon after one of its user's ended is taken to follow that. */
#define FOLLOWS_WITHIN (5 * SECOND)

/* Counts and warns of the dependencies on jobs that the workload lacks. A cycle is an error. */
int workload_find_holds(Workload *workload, const JobNotes *notes, Error *error);

#endif
