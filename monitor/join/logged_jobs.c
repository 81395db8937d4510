#include "monitor/join/logged_jobs.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/time/time_text.h"

/* Clocks differ a little, and a job's processes may outlive its recorded end. */
#define SLACK (2 * MINUTE)

void logged_jobs_free(LoggedJobs *jobs)
{
    free(jobs->items);
    words_free(&jobs->ids);
}

/* -1 if it is none. */
static int64_t number_of(Span text)
{
    int64_t number;
    return number_parse_integer(text, &number) == NUMBER_OK && number >= 0 && number <= UINT32_MAX
               ? number
               : -1;
}

/* Slurm numbers the parts of `9+1` in a row. Nothing but the log tells the number of task `8_3`. */
static void read_id(LoggedJob *job)
{
    Span offset = span_of(job->id);
    int64_t first = number_of(span_take_until(&offset, '+'));
    int64_t part = offset.size ? number_of(offset) : 0;
    if (first <= 0 || part < 0)
        return;
    job->leader_id = offset.size ? (uint32_t)first : 0;
    if (!job->raw_id && first + part <= UINT32_MAX)
        job->raw_id = (uint32_t)(first + part);
}

int logged_jobs_add(LoggedJobs *jobs, LoggedJob job, Error *error)
{
    read_id(&job);
    if (!job.raw_id) {
        jobs->without_raw_id++;
        return 0;
    }
    words_add(&jobs->ids, job.id);
    if (jobs->ids.failed || !ARRAY_RESERVE(jobs->items, jobs->capacity, jobs->count + 1))
        return FAIL_MEMORY(error);
    job.id = jobs->ids.items[jobs->ids.count - 1];
    job.core_hours = (double)job.cores * (double)job.runtime / HOUR;
    jobs->items[jobs->count++] = job;
    return 0;
}

static int by_id_and_start(const void *first, const void *second)
{
    const LoggedJob *a = first;
    const LoggedJob *b = second;
    if (a->raw_id != b->raw_id)
        return COMPARE(a->raw_id, b->raw_id);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->runtime, a->runtime);
}

/* Dumps that overlap repeat a job, and the earlier may have seen it still running. */
static bool repeats(const LoggedJob *job, const LoggedJob *before)
{
    return job->raw_id == before->raw_id && job->start == before->start &&
           strcmp(job->name, before->name) == 0 && strcmp(job->user, before->user) == 0;
}

/* The first job after those with a lower id, and those with this id that have started. */
static size_t first_after(const LoggedJobs *jobs, int64_t id, Time time)
{
    size_t low = 0;
    for (size_t high = jobs->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const LoggedJob *job = &jobs->items[middle];
        if (job->raw_id < id || (job->raw_id == id && job->start <= time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL unless the job at that place has the id. */
static const LoggedJob *if_of_id(const LoggedJobs *jobs, size_t place, int64_t id)
{
    return place < jobs->count && jobs->items[place].raw_id == id ? &jobs->items[place] : NULL;
}

static JobMatch find(const LoggedJobs *jobs, int64_t id, Time time, size_t *job)
{
    size_t after = first_after(jobs, id, time);
    const LoggedJob *next = if_of_id(jobs, after, id);
    const LoggedJob *last = if_of_id(jobs, after - 1, id);
    const LoggedJob *earlier = if_of_id(jobs, after - 2, id);
    if (!last && !next)
        return MATCH_UNKNOWN_ID;
    if (earlier && time < earlier->end)
        return MATCH_SEVERAL;
    Time late = last ? time - last->end : INT64_MAX;
    Time early = next ? next->start - time : INT64_MAX;
    *job = late <= early ? after - 1 : after;
    return MIN(late, early) <= SLACK ? MATCH_FOUND : MATCH_OTHER_TIME;
}

void logged_jobs_finish(LoggedJobs *jobs)
{
    LoggedJob *items = jobs->items;
    size_t kept = 0;
    if (jobs->count)
        qsort(items, jobs->count, sizeof *items, by_id_and_start);
    for (size_t i = 0; i < jobs->count; i++)
        if (!kept || !repeats(&items[i], &items[kept - 1]))
            items[kept++] = items[i];
    jobs->count = kept;
    for (size_t i = 0; i < kept; i++) {
        size_t leader = i;
        bool is_part = items[i].leader_id &&
                       find(jobs, items[i].leader_id, items[i].start, &leader) == MATCH_FOUND &&
                       leader < i && items[leader].leader_id == items[i].leader_id;
        items[i].whole = is_part ? leader : i;
        if (is_part) {
            items[leader].core_hours += items[i].core_hours;
            items[leader].cores += items[i].cores;
            items[leader].nodes += items[i].nodes;
        }
    }
}

JobMatch logged_jobs_find(const LoggedJobs *jobs, Span raw_id, Time time, size_t *job)
{
    JobMatch match = find(jobs, number_of(raw_id), time, job);
    if (match == MATCH_FOUND)
        *job = jobs->items[*job].whole;
    return match;
}
