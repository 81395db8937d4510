#include "workloads/holds.h"

#include <stdlib.h>

#include "base/memory.h"

int holds_reserve(Holds *holds, size_t job_count, Error *error)
{
    if (!holds->jobs)
        holds->jobs = calloc(MAX(job_count, 1), sizeof *holds->jobs);
    return holds->jobs ? 0 : FAIL_MEMORY(error);
}

void holds_free(Holds *holds)
{
    free(holds->jobs);
    free(holds->dependencies);
    *holds = (Holds){0};
}

int holds_add_dependency(Holds *holds, size_t job, Dependency dependency, Error *error)
{
    JobHold *hold = &holds->jobs[job];
    if (holds->dependency_count >= UINT32_MAX)
        return FAIL(error, "the jobs have more than the limit of 4 billion dependencies");
    if (!ARRAY_RESERVE(holds->dependencies, holds->dependency_capacity,
                       holds->dependency_count + 1))
        return FAIL_MEMORY(error);
    if (!hold->dependency_count++)
        hold->first_dependency = (uint32_t)holds->dependency_count;
    holds->dependencies[holds->dependency_count++] = dependency;
    return 0;
}
