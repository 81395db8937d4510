/* Chooses the widths of arriving jobs by trial replays of the queue. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PLANNER_H
#define FRAGSIM_POLICIES_FRAGMENT_PLANNER_H

#include "policies/fragment/forecast.h"

/* Why a job has the choice that it brings to the planner. */
typedef enum { BY_RULE, BY_IDLE_NODES, AS_CONTROL, AS_PROBE } WidthReason;

/* A job whose width is open. */
typedef struct {
    SimJob base; /* its run time is its estimate */
    const Candidates *candidates;
    RequestId request;
    uint32_t choices; /* it may take those below this, two or more */
    uint32_t choice;  /* the plan */
    WidthReason reason;
    /* The planner's own; 0 at first: */
    uint32_t tried;
    double odds; /* of being moved, summed up to here */
} OpenJob;

typedef struct {
    Trial *trial;             /* holds every job, open or not */
    const Forecast *forecast; /* of those that follow them */
    RequestId first;          /* of the arrivals */
    size_t first_position;    /* of those in the trial */
    OpenJob *jobs;
    size_t count;
    Objective objective;
    size_t most_trials;
    /* What it gives back: */
    size_t trials;
    Outcomes unwidened, best;
    bool is_unsure; /* of the best, so that the jobs stay at N */
} Planner;

static inline size_t planner_trial_size(const Planner *planner)
{
    return planner->trial->schedule.count + planner->forecast->jobs;
}

/* Starts from the best of no widening, the plan of `always` and the choices that it is given,
 * whatever `most_trials` says, and keeps only improvements that the forecast is sure of. */
void planner_run(Planner *planner);

#endif
