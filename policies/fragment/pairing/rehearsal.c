#include "policies/fragment/pairing/rehearsal.h"

#include <stdlib.h>

#include "base/memory.h"
#include "workloads/draws.h"

/* In a guess, a job ends within this last share of its estimate. */
#define MOST_UNUSED 0.5

bool rehearsal_prepare(Rehearsal *rehearsal, const Scheduler *original, size_t count)
{
    Trial *trial = &rehearsal->trial;
    rehearsal->count = count;
    if (!trial_prepare(trial, rehearsal->widening, original, count) ||
        !ARRAY_RESERVE(rehearsal->jobs, rehearsal->capacity, count + 1))
        return false;
    trial->schedule.count = count;
    for (RequestId request = 0; original && request < count; request++)
        trial->original_jobs[trial->original_count++] = request;
    return true;
}

void rehearsal_free(Rehearsal *rehearsal)
{
    trial_free(&rehearsal->trial);
    free(rehearsal->jobs);
}

static SimJob as_guessed(SimJob job, size_t guess)
{
    if (guess) {
        uint64_t position = (uint64_t)guess << JOB_BITS | job.request.job;
        job.runtime -=
            (Time)((double)job.runtime * MOST_UNUSED * draw_fraction(0, DRAW_FORECAST, position));
    }
    return job;
}

static bool halves_any(const Strategy *strategy, size_t case_count)
{
    for (size_t own = 0; own < case_count; own++)
        if (strategy->cases[own].habit != HABIT_COMPACT)
            return true;
    return false;
}

double rehearsal_cost(Rehearsal *rehearsal, const Strategy *strategy, size_t guess)
{
    Trial *trial = &rehearsal->trial;
    Matcher matcher = {rehearsal->outlook, *strategy, .controls_from = NO_REQUEST};
    Halving halving = matcher_halving(&matcher);
    Speeds speeds = {outlook_speed, .context = rehearsal->outlook};
    for (size_t i = 0; i < rehearsal->count; i++) {
        trial_put(trial, i, as_guessed(rehearsal->jobs[i], guess));
        trial->schedule.requests[i] = matcher_request(&matcher, trial->schedule.requests[i]);
    }
    bool halves = halves_any(strategy, rehearsal->outlook->table->case_count);
    rehearsal->replays++;
    return score_cost(trial_run_halved(trial, halves ? &halving : NULL, &speeds),
                      rehearsal->widening->settings.objective);
}
