#include "workloads/assignment.h"

#include <stdlib.h>

#include "workloads/draws.h"

int assignment_init(Assignment *assignment, const Workload *workload, const Profile *profile,
                    double share, int64_t seed, Error *error)
{
    const Names *apps = &workload->apps;
    *assignment = (Assignment){workload, profile, seed, calloc(workload->count, sizeof(bool)),
                               calloc(apps->count + 1, sizeof(uint32_t))};
    if (!assignment->picked || !assignment->profile_app)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < apps->count; i++)
        assignment->profile_app[i] = names_find(&profile->apps, span_of(apps->spellings[i]));
    pick_jobs(workload, share, seed, assignment->picked);
    return 0;
}

void assignment_free(Assignment *assignment)
{
    free(assignment->picked);
    free(assignment->profile_app);
    *assignment = (Assignment){0};
}

bool assignment_is_random(const Assignment *assignment)
{
    return !assignment->workload->names_apps;
}

uint32_t assignment_app(const Assignment *assignment, size_t job)
{
    if (assignment_is_random(assignment))
        return draw_below(assignment->seed, DRAW_APP, job,
                          (uint32_t)assignment->profile->apps.count);
    uint32_t app = workload_detail(assignment->workload, job).app;
    return app == NAME_NONE ? NAME_NONE : assignment->profile_app[app];
}
