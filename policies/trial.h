/* A replay that a mode runs to see what a choice would do. */
#ifndef FRAGSIM_POLICIES_TRIAL_H
#define FRAGSIM_POLICIES_TRIAL_H

#include "sim/mode.h"

/* Lower is better. */
typedef struct {
    Time makespan;   /* from the first submit */
    Wide turnaround; /* of all its jobs */
} Score;

/* Start from {0}. Fill in the schedule's requests and count; their run times are what is believed.
 */
typedef struct {
    Schedule schedule;
    const Rules *rules;
    size_t room;
} Trial;

/* Makes room for so many requests on a replay's machine. False when memory ran out. */
bool trial_prepare(Trial *trial, const Widening *widening, size_t count);
void trial_free(Trial *trial);

/* A trial whose clock overflows, or that finds no memory, has the worst score. */
Score trial_run(Trial *trial);

/* Of an arrived request, whose start is TIME_NONE while it waits. Only then is its run time known.
 */
static inline bool has_ended(const Sim *sim, RequestId request)
{
    if (sim->done)
        return sim->done[request];
    return sim->schedule->starts[request] != TIME_NONE &&
           schedule_finish(sim->schedule, request) <= sim->now;
}

/* By the objective, and among equals by the other measure. */
bool score_is_better(Score a, Score b, Objective objective);

#endif
