#include "analysis/fit/downtime.h"

#include "base/time/time_text.h"

#define LEAST_DOWNTIME (30 * MINUTE)
enum { LEAST_WAITING = 3, MOST_PERCENT_USED = 5 };

typedef struct {
    const Recording *recording;
    Steps used, waiting;
    Events *events;
} Search;

/* One user's jobs may well wait for each other on an idle machine. */
static bool holds_up_several_users(const Recording *recording, Time from, Time to)
{
    const Workload *workload = recording->workload;
    uint32_t seen = NAME_NONE;
    for (size_t job = 0; job < workload->count && workload->jobs[job].submit < to; job++) {
        const RecordedJob *stay = &recording->stays[job];
        if (stay->start <= from || stay->eligible >= to || !stay_is_unexplained(stay))
            continue;
        uint32_t user = workload_detail(workload, job).user;
        if (user == NAME_NONE || (seen != NAME_NONE && user != seen))
            return true;
        seen = user;
    }
    return false;
}

/* A pause, since the log does not say whether it was announced, and it holds on a machine of any
 * size. */
static bool add_if_downtime(Search *search, Time from, Time to)
{
    return to - from < LEAST_DOWNTIME || !holds_up_several_users(search->recording, from, to) ||
           events_add(search->events, (Event){from, to, 0, EVENT_PAUSED});
}

static Time next_change(const Steps *steps, const Step *step)
{
    return step + 1 < steps->items + steps->count ? step[1].at : TIME_NEVER;
}

/* Nothing waits in the last step, so every stretch is closed. */
static bool find_stretches(Search *search)
{
    int64_t most_used = search->recording->cluster->cores * MOST_PERCENT_USED / 100;
    const Step *used = search->used.items;
    const Step *waiting = search->waiting.items;
    Time since = TIME_NEVER;
    for (;;) {
        Time next_used = next_change(&search->used, used);
        Time next_waiting = next_change(&search->waiting, waiting);
        Time now = MIN(next_used, next_waiting);
        if (now == TIME_NEVER)
            return true;
        used += now == next_used;
        waiting += now == next_waiting;
        if (used->level <= most_used && waiting->level >= LEAST_WAITING)
            since = MIN(since, now);
        else if (since != TIME_NEVER && !add_if_downtime(search, since, now))
            return false;
        else
            since = TIME_NEVER;
    }
}

int downtime_infer(Events *events, const Recording *recording, Error *error)
{
    Search search = {recording, .events = events};
    for (size_t job = 0; job < recording->workload->count; job++) {
        const RecordedJob *stay = &recording->stays[job];
        steps_add(&search.used, stay->start, stay->end, stay->cores);
        if (stay_is_unexplained(stay))
            steps_add(&search.waiting, stay->eligible, stay->start, 1);
    }
    bool done =
        steps_finish(&search.used) && steps_finish(&search.waiting) && find_stretches(&search);
    steps_free(&search.used);
    steps_free(&search.waiting);
    return done ? 0 : FAIL_MEMORY(error);
}
