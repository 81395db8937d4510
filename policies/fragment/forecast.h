/* Guesses at the jobs to come, which a wide job would hold up.
 *
 * A plan that is fitted to one guess wins there by luck, and loses on the jobs that really come. So
 * there are several, each drawn from the recent arrivals and the gaps between them, and a plan is
 * judged on all of them. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_FORECAST_H
#define FRAGSIM_POLICIES_FRAGMENT_FORECAST_H

#include "policies/fragment/trial.h"

enum { FORECAST_JOBS = 48, FORECAST_GUESSES = 8 };

typedef struct {
    size_t guesses, jobs; /* in each; one guess of no jobs while there is no past */
    SimJob drawn[FORECAST_GUESSES][FORECAST_JOBS]; /* at N, by their estimates */
} Forecast;

typedef struct {
    Score mean, each[FORECAST_GUESSES];
} Outcomes;

/* The effort of one plan's trials, in jobs, with so many jobs present. */
size_t forecast_effort(RequestId first, size_t present);

/* From the requests up to `first`, which arrives now. */
void forecast_draw(Forecast *forecast, const Schedule *schedule, RequestId first);

/* Runs the trial with each guess after its jobs, for which it must have room. */
Outcomes forecast_run(const Forecast *forecast, Trial *trial);

/* False if the guesses disagree so much that `better` may be ahead by chance. */
bool forecast_is_sure(const Forecast *forecast, const Outcomes *better, const Outcomes *worse,
                      Objective objective);

#endif
