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

int holds_slice(Holds *slice, const Holds *holds, size_t first, size_t count, Error *error)
{
    *slice = (Holds){.array_count = holds->array_count};
    if (holds->jobs && holds_reserve(slice, count, error) < 0)
        return -1;
    for (size_t job = 0; holds->jobs && job < count; job++) {
        const JobHold *whole = &holds->jobs[first + job];
        slice->jobs[job] = *whole;
        slice->jobs[job].dependency_count = 0;
        for (size_t i = 0; i < whole->dependency_count; i++) {
            Dependency dependency = holds->dependencies[whole->first_dependency + i];
            dependency.job -= (uint32_t)first; /* one before the slice wraps past it */
            if (dependency.job < count && holds_add_dependency(slice, job, dependency, error) < 0)
                return -1;
        }
    }
    return 0;
}
