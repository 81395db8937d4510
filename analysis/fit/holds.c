#include "analysis/fit/holds.h"

#include <stdlib.h>

#include "base/time/time_text.h"
#include "workloads/eligibility/eligibility.h"

/* No scheduler leaves a job that it could start waiting for so long. */
#define PATIENCE (10 * MINUTE)

typedef struct {
    uint32_t user, job;
    Time end;
} Ending;

/* The last instant from which its nodes stood free for the job's whole limit, or for the last ten
 * minutes before its start; TIME_NONE if there is none since `from`. */
static Time last_passed_over(const Recording *recording, size_t job, Time from)
{
    const RecordedJob *stay = &recording->stays[job];
    const RecordedPlace *place = &recording->places[stay->place];
    Time limit = recording->workload->jobs[job].estimate;
    Time needed = MIN(limit, PATIENCE);
    Time free_until = stay->start;
    for (const Step *step = steps_before(&place->cores_used, stay->start);
         free_until - from >= needed; step--) {
        if (step->level > place->cores - stay->cores) {
            free_until = MAX(step->at, from);
            needed = limit;
        } else if (step->at <= free_until - needed) {
            return free_until - needed;
        }
    }
    return TIME_NONE;
}

static int by_user_and_end(const void *first, const void *second)
{
    const Ending *a = first;
    const Ending *b = second;
    if (a->user != b->user)
        return COMPARE(a->user, b->user);
    return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a->job, b->job);
}

/* The place of the user's first at `time` or later, or of the next user's. */
static size_t find_ending(const Ending *endings, size_t count, uint32_t user, Time time)
{
    Ending wanted = {user, 0, time};
    size_t at = 0;
    for (size_t end = count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (by_user_and_end(&endings[middle], &wanted) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

/* It follows the first of its user's jobs to end after it was passed over, unless it let that
 * chance go by too. A predecessor ended before its follower started, so there is no cycle. */
static InferredHold infer_hold(const UserCaps *caps, const Ending *endings, size_t job)
{
    const Recording *recording = caps->recording;
    const RecordedJob *stay = &recording->stays[job];
    size_t count = recording->workload->count;
    uint32_t user = workload_detail(recording->workload, job).user;
    InferredHold hold = {TIME_NONE, NO_JOB};
    if (stay_is_unexplained(stay))
        hold.until = last_passed_over(recording, job, user_caps_released(caps, job));
    if (hold.until == TIME_NONE || user == NAME_NONE)
        return hold;
    Time earliest = MAX(hold.until - FOLLOWS_WITHIN, stay->eligible + 1);
    for (size_t at = find_ending(endings, count, user, earliest);
         at < count && endings[at].user == user && endings[at].end <= stay->start; at++) {
        if (hold.follows != NO_JOB &&
            !recording_had_capacity(recording, job, hold.until, endings[at].end))
            break;
        hold = (InferredHold){endings[at].end, endings[at].job};
    }
    return hold;
}

InferredHold *holds_infer(const UserCaps *caps, Error *error)
{
    const Workload *workload = caps->recording->workload;
    InferredHold *holds = malloc(workload->count * sizeof *holds);
    Ending *endings = holds ? malloc(workload->count * sizeof *endings) : NULL;
    if (!endings) {
        free(holds);
        return (void)FAIL_MEMORY(error), NULL;
    }
    for (uint32_t job = 0; job < workload->count; job++)
        endings[job] =
            (Ending){workload_detail(workload, job).user, job, caps->recording->stays[job].end};
    qsort(endings, workload->count, sizeof *endings, by_user_and_end);
    for (size_t job = 0; job < workload->count; job++)
        holds[job] = infer_hold(caps, endings, job);
    free(endings);
    return holds;
}

int holds_merge(Holds *merged, const Workload *log, const InferredHold *inferred, HoldUse use,
                Error *error)
{
    if (holds_slice(merged, &log->holds, 0, log->count, error) < 0)
        return -1;
    for (size_t job = 0; job < log->count; job++) {
        InferredHold hold = inferred[job];
        if (!hold_is_used(hold, use))
            continue;
        if (holds_reserve(merged, log->count, error) < 0)
            return -1;
        if (hold.follows == NO_JOB)
            merged->jobs[job].delay = hold.until - log->jobs[job].submit;
        else if (holds_add_dependency(merged, job, (Dependency){hold.follows, AFTER_END, 0},
                                      error) < 0)
            return -1;
    }
    return 0;
}
