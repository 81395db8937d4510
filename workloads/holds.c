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

int holds_of_window(Holds *window, const Holds *holds, size_t first, size_t count, Error *error)
{
    *window = (Holds){.array_count = holds->array_count};
    if (holds->jobs && holds_reserve(window, count, error) < 0)
        return -1;
    for (size_t job = 0; holds->jobs && job < count; job++) {
        JobHold own = window->jobs[job] = holds->jobs[first + job];
        window->jobs[job].dependency_count = 0;
        for (size_t i = 0; i < own.dependency_count; i++) {
            Dependency dependency = holds->dependencies[own.first_dependency + i];
            bool is_inside = dependency.job >= first && dependency.job < first + count;
            dependency.job -= (uint32_t)first;
            if (is_inside && holds_add_dependency(window, job, dependency, error) < 0)
                return -1;
        }
    }
    return 0;
}
