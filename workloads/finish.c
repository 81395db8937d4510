#include "workloads/finish.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/time/time_text.h"

enum { MOVES_PER_JOB = 16, FEWEST_STAND_INS = 10 };

typedef struct {
    Time submit;
    size_t from;
} Key;

typedef struct {
    Job job;
    JobDetail detail;
} Held;

static Held lift(const Workload *workload, size_t at)
{
    return (Held){workload->jobs[at], workload_detail(workload, at)};
}

static void put(Workload *workload, size_t at, Held held)
{
    workload->jobs[at] = held.job;
    if (workload->details)
        workload->details[at] = held.detail;
}

/* Real logs are nearly in order, where insertion is the fastest. Gives up on others. */
static bool sort_by_insertion(Workload *workload)
{
    const Job *jobs = workload->jobs;
    size_t moves = 0;
    for (size_t i = 1; i < workload->count; i++) {
        if (jobs[i - 1].submit <= jobs[i].submit)
            continue;
        Held held = lift(workload, i);
        size_t at = i;
        for (; at && jobs[at - 1].submit > held.job.submit; at--)
            workload_move(workload, at, at - 1);
        put(workload, at, held);
        moves += i - at;
        if (moves > MOVES_PER_JOB * workload->count)
            return false;
    }
    return true;
}

static int by_submit(const void *first, const void *second)
{
    const Key *a = first;
    const Key *b = second;
    return a->submit != b->submit ? COMPARE(a->submit, b->submit) : COMPARE(a->from, b->from);
}

/* Follows each cycle of the permutation, so that no second table is needed. */
static void permute(Workload *workload, Key *keys)
{
    for (size_t start = 0; start < workload->count; start++) {
        Held held = lift(workload, start);
        size_t at = start;
        for (size_t from; (from = keys[at].from) != start; at = from) {
            workload_move(workload, at, from);
            keys[at].from = at;
        }
        put(workload, at, held);
        keys[at].from = at;
    }
}

/* Ties keep their order. */
static int sort_by_submit(Workload *workload, Error *error)
{
    if (sort_by_insertion(workload))
        return 0;
    Key *keys = BULK_NEW(Key, workload->count);
    if (!keys)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < workload->count; i++)
        keys[i] = (Key){workload->jobs[i].submit, i};
    qsort(keys, workload->count, sizeof *keys, by_submit);
    permute(workload, keys);
    bulk_free(keys);
    return 0;
}

static bool is_usable(const Job *job)
{
    return job->runtime > 0 && job->cores > 0 && job->submit >= 0;
}

static void count_unusable(LeftOut *left_out, const Job *job)
{
    if (job->runtime <= 0)
        left_out->no_runtime++;
    else if (job->cores <= 0)
        left_out->no_cores++;
    else
        left_out->negative_submit++;
}

/* A run time is about to stand in for a missing limit, and would then seem to have reached it. In a
 * table that `generate` or `convert` wrote it may do so already: then every job ends exactly at its
 * limit, and those are not the whole minutes that people ask for. */
static int find_real_limits(Workload *workload, Error *error)
{
    size_t limited = 0;
    bool some_lack = false;
    bool all_exact = true;
    bool all_round = true;
    for (const Job *job = workload->jobs; job < workload->jobs + workload->count; job++) {
        some_lack |= is_usable(job) && job->estimate <= 0;
        if (!is_usable(job) || job->estimate <= 0)
            continue;
        limited++;
        all_exact &= job->estimate == job->runtime;
        all_round = all_round && all_exact && job->estimate % MINUTE == 0;
    }
    workload->has_real_limits = limited && (!all_exact || all_round || limited < FEWEST_STAND_INS);
    if (!some_lack || !workload->has_real_limits)
        return 0;
    if (workload_add_details(workload, error) < 0)
        return -1;
    for (size_t i = 0; i < workload->count; i++)
        if (workload->jobs[i].estimate <= 0 && workload->details[i].timeout == TIMEOUT_BY_TIMES)
            workload->details[i].timeout = TIMEOUT_NO_LIMIT;
    return 0;
}

int workload_finish(Workload *workload, Error *error)
{
    if (workload->count && !workload->ignores_timeouts && find_real_limits(workload, error) < 0)
        return -1;
    Job *jobs = workload->jobs;
    JobDetail *details = workload->details;
    size_t kept = 0;
    Time latest = 0;
    bool ordered = true;
    size_t unestimated = 0;
    for (size_t i = 0, count = workload->count; i < count; i++) {
        const Job *job = &jobs[i];
        if (!is_usable(job)) {
            count_unusable(&workload->left_out, job);
            continue;
        }
        if (job->estimate <= 0) {
            jobs[i].estimate = job->runtime;
            unestimated++;
        }
        ordered &= job->submit >= latest;
        latest = job->submit;
        if (details)
            details[kept] = details[i];
        jobs[kept++] = *job;
    }
    workload->count = kept;
    workload->has_estimates = unestimated < kept;
    return ordered ? 0 : sort_by_submit(workload, error);
}
