#include "workloads/eligibility/ends.h"

#include <stdlib.h>

/* Keeps the search short where thousands of a user's later jobs ended in the same second. */
enum { MOST_ENDS_TRIED = 64 };

static int in_order(const void *first, const void *second)
{
    const RecordedEnd *a = first;
    const RecordedEnd *b = second;
    if (a->user != b->user)
        return COMPARE(a->user, b->user);
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->job, b->job);
}

int recorded_ends_init(RecordedEnds *ends, const Workload *workload, Error *error)
{
    if (!(ends->ends = malloc(workload->count * sizeof *ends->ends)))
        return FAIL_MEMORY(error);
    for (uint32_t job = 0; job < workload->count; job++) {
        JobDetail detail = workload_detail(workload, job);
        const Job *own = &workload->jobs[job];
        if (detail.wait != TIME_NONE && detail.user != NAME_NONE)
            ends->ends[ends->count++] =
                (RecordedEnd){own->submit + detail.wait + own->runtime, detail.user, job};
    }
    qsort(ends->ends, ends->count, sizeof *ends->ends, in_order);
    return 0;
}

void recorded_ends_free(RecordedEnds *ends)
{
    free(ends->ends);
    *ends = (RecordedEnds){0};
}

const RecordedEnd *recorded_ends_find(const RecordedEnds *ends, uint32_t user, size_t job,
                                      Time from, Time to)
{
    RecordedEnd bound = {to, user, (uint32_t)job};
    size_t low = 0;
    for (size_t high = ends->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (in_order(&ends->ends[middle], &bound) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t tried = 1; tried <= MIN(low, MOST_ENDS_TRIED); tried++) {
        const RecordedEnd *end = &ends->ends[low - tried];
        if (end->user != user || end->time < from)
            break;
        if (end->job < job)
            return end;
    }
    return NULL;
}
