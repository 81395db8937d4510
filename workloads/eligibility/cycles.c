/* A search in depth, with a stack of its own, since a chain may be as long as the log. */
#include "workloads/eligibility/cycles.h"

#include <stdlib.h>

typedef enum { UNSEEN, ON_PATH, CLEARED } Mark;

typedef struct {
    uint32_t job, next; /* of its dependencies */
} Step;

static bool search_from(const Holds *holds, uint32_t start, uint8_t *marks, Step *path,
                        uint32_t pair[2])
{
    size_t depth = 0;
    path[depth++] = (Step){start, 0};
    marks[start] = ON_PATH;
    while (depth) {
        Step *step = &path[depth - 1];
        const JobHold *hold = &holds->jobs[step->job];
        if (step->next == hold->dependency_count) {
            marks[path[--depth].job] = CLEARED;
            continue;
        }
        pair[0] = step->job;
        pair[1] = holds->dependencies[hold->first_dependency + step->next++].job;
        if (marks[pair[1]] == ON_PATH)
            return true;
        if (marks[pair[1]] == UNSEEN) {
            marks[pair[1]] = ON_PATH;
            path[depth++] = (Step){pair[1], 0};
        }
    }
    return false;
}

int holds_find_cycle(const Holds *holds, size_t job_count, uint32_t pair[2], Error *error)
{
    if (!holds->dependency_count)
        return 0;
    uint8_t *marks = calloc(job_count, sizeof *marks);
    Step *path = malloc(job_count * sizeof *path);
    int found = marks && path ? 0 : FAIL_MEMORY(error);
    for (uint32_t job = 0; !found && job < job_count; job++)
        found = marks[job] == UNSEEN && search_from(holds, job, marks, path, pair);
    free(marks);
    free(path);
    return found;
}
