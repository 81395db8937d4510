#include "sched/successors.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    uint32_t job;
    RequestId request;
} Entry;

/* The requests by their jobs. Rejected jobs are missing, and a trial has only a few. */
typedef struct {
    Entry *entries;
    size_t count;
} Directory;

static int by_job(const void *first, const void *second)
{
    return COMPARE(((const Entry *)first)->job, ((const Entry *)second)->job);
}

static void fill_directory(Directory directory, const Request *requests)
{
    bool is_sorted = true;
    for (RequestId i = 0; i < directory.count; i++) {
        directory.entries[i] = (Entry){requests[i].job, i};
        is_sorted &= !i || requests[i - 1].job < requests[i].job;
    }
    if (!is_sorted)
        qsort(directory.entries, directory.count, sizeof(Entry), by_job);
}

static RequestId request_of(Directory directory, uint32_t job)
{
    if (job < directory.count && directory.entries[job].job == job)
        return directory.entries[job].request;
    const Entry *entry =
        bsearch(&(Entry){.job = job}, directory.entries, directory.count, sizeof(Entry), by_job);
    return entry ? entry->request : NO_REQUEST;
}

/* Without `successors` it counts each job's. With them it fills each job's from their end. */
static void visit_dependencies(Eligibility *eligibility, Directory directory, RequestId request)
{
    const JobTable *table = eligibility->table;
    const JobHold *hold = &table->holds->jobs[table->requests[request].job];
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < hold->dependency_count; i++) {
        Dependency dependency = table->holds->dependencies[hold->first_dependency + i];
        RequestId before = request_of(directory, dependency.job);
        if (before == NO_REQUEST ||
            (dependency.kind == AFTER_START && eligibility->jobs[before].has_started))
            continue;
        unknown++;
        if (eligibility->successors)
            eligibility->successors[--eligibility->jobs[before].first_successor] =
                (Successor){request, dependency.kind, dependency.lag};
        else
            eligibility->jobs[before].first_successor++;
    }
    eligibility->jobs[request].unknown = unknown;
}

static void visit_all(Eligibility *eligibility, Directory directory)
{
    for (RequestId i = 0; i < directory.count; i++)
        if (eligibility->jobs[i].unknown)
            visit_dependencies(eligibility, directory, i);
}

bool successors_link(Eligibility *eligibility, size_t count)
{
    Directory directory = {BULK_NEW(Entry, count + 1), count};
    uint32_t total = 0;
    if (!directory.entries)
        return false;
    fill_directory(directory, eligibility->table->requests);
    visit_all(eligibility, directory);
    for (size_t i = 0; i <= eligibility->table->count; i++)
        eligibility->jobs[i].first_successor = total += eligibility->jobs[i].first_successor;
    if ((eligibility->successors = BULK_NEW(Successor, (size_t)total + 1)))
        visit_all(eligibility, directory);
    bulk_free(directory.entries);
    return eligibility->successors;
}
