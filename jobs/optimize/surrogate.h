/* A model of a function from its values at some places: a Gaussian process with a length scale for
 * each dimension, and noise. These are fitted by maximum likelihood under weak priors. A dimension
 * that does not matter gets a long scale. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_SURROGATE_H
#define FRAGSIM_JOBS_OPTIMIZE_SURROGATE_H

#include "jobs/optimize/space.h"

typedef struct {
    Point place;
    double value;
    size_t trial; /* the caller's */
} Observation;

typedef struct {
    const Observation *items;
    size_t count, dimensions;
} Observations;

typedef struct {
    double mean, deviation;
} Prediction;

/* The Gaussian kernel follows a smooth function much more closely, but is misled by a kink. */
typedef enum { KERNEL_MATERN_5_2, KERNEL_GAUSSIAN } Kernel;

typedef struct Surrogate Surrogate;

/* It needs one observation at least. `sides` are those of the box that they were taken from, and
 * `spare` is how often surrogate_assume will be called. NULL when memory ran out. */
Surrogate *surrogate_fit(Observations observations, Kernel kernel, const Point *sides,
                         size_t spare);
void surrogate_destroy(Surrogate *surrogate);

Point surrogate_lengths(const Surrogate *surrogate);
double surrogate_mean(Surrogate *surrogate, const Point *place);
/* Of the function itself, without the noise. */
Prediction surrogate_predict(Surrogate *surrogate, const Point *place);
/* Takes the mean there as if it had been observed, so that the next choice falls elsewhere. */
void surrogate_assume(Surrogate *surrogate, const Point *place);
/* By how much the other observations miss this one. */
double surrogate_left_out_error(const Surrogate *surrogate, size_t observation);

#endif
