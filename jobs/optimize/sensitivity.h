/* How much each parameter matters over the whole space, by a model of the trials' results. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_SENSITIVITY_H
#define FRAGSIM_JOBS_OPTIMIZE_SENSITIVITY_H

#include "jobs/optimize/trials.h"

typedef struct {
    size_t count;                    /* 0 if the results are too few, or all the same */
    size_t ranking[MOST_DIMENSIONS]; /* the parameters, from the one that matters most */
    /* Sobol's total effect of each parameter: the share of the variance that goes if it is fixed.
     */
    double effects[MOST_DIMENSIONS];
    /* R² of the model on the design's runs, each predicted without itself; NAN if it has none. */
    double fit;
} Sensitivity;

int sensitivity_estimate(Sensitivity *sensitivity, const Trials *trials, Error *error);

#endif
