/* A replay that a mode runs to see what a choice would do, on the machine of the replay that it
 * serves. It cannot know which nodes will fail, so each job is as long as failures are expected to
 * make it. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_TRIAL_H
#define FRAGSIM_POLICIES_FRAGMENT_TRIAL_H

#include "policies/fragment/mode.h"

/* Lower is better. */
typedef struct {
    Time makespan;   /* from the first submit */
    Wide turnaround; /* of all its jobs */
} Score;

/* Start from {0}. */
typedef struct {
    Schedule schedule; /* its times are on the machine, checkpoints included */
    const Widening *widening;
    const Scheduler *original; /* whose clone it runs on; NULL for an empty machine */
    const Observer *observer;  /* or NULL */
    RequestId *original_jobs;  /* beside the first so many: */
    size_t original_count, capacity;
} Trial;

/* Empties it, and makes room for so many jobs. False when memory ran out. */
bool trial_prepare(Trial *trial, const Widening *widening, const Scheduler *original, size_t count);
void trial_free(Trial *trial);

/* Adds a job that runs in the original, for the rest of the times that are believed of it. These
 * come first, and a moment before the original's time. */
void trial_adopt(Trial *trial, RequestId request, SimJob believed);
/* Sets the job at a position; its run time is the work that is believed. */
void trial_put(Trial *trial, size_t position, SimJob job);

static inline void trial_add(Trial *trial, SimJob job)
{
    trial_put(trial, trial->schedule.count++, job);
}

/* Adds a job that waits in the original, or arrives there, with what is left of its hold. These
 * come after the adopted ones. */
static inline void trial_add_waiting(Trial *trial, RequestId request, SimJob job)
{
    trial->original_jobs[trial->original_count++] = request;
    trial_add(trial, job);
}

/* A trial whose clock overflows, or that finds no memory, has the worst score. */
Score trial_run(Trial *trial);
/* The same where jobs may run on halves, unless `halving` is NULL. The trial then needs its jobs
 * anew. */
Score trial_run_halved(Trial *trial, const Halving *halving, const Speeds *speeds);

static inline double score_cost(Score score, Objective objective)
{
    return objective == OBJECTIVE_MAKESPAN ? (double)score.makespan : (double)score.turnaround;
}

/* By the objective, and among equals by the other measure. */
bool score_is_better(Score a, Score b, Objective objective);

#endif
