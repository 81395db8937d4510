/* Which of a workload's jobs may be fragmented, and which of the profile's apps each one follows.
 */
#ifndef FRAGSIM_WORKLOADS_ASSIGNMENT_H
#define FRAGSIM_WORKLOADS_ASSIGNMENT_H

#include "profiles/profile.h"
#include "workloads/workload.h"

typedef struct {
    const Workload *workload;
    const Profile *profile;
    int64_t seed;
    bool *picked;          /* by job */
    uint32_t *profile_app; /* by the workload's app; NAME_NONE if the profile lacks it */
} Assignment;

/* `share` is a percentage. Call assignment_free whether or not it fails. */
int assignment_init(Assignment *assignment, const Workload *workload, const Profile *profile,
                    double share, int64_t seed, Error *error);
void assignment_free(Assignment *assignment);

/* True if the workload names no apps, so that each job is randomly assigned one. */
bool assignment_is_random(const Assignment *assignment);
/* The profile's app that a job follows, picked or not, or NAME_NONE. */
uint32_t assignment_app(const Assignment *assignment, size_t job);

#endif
