/* A box of the unit cube with models of the loss and of failure in it, which says where a run is
 * expected to improve most on the best one. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_REGION_H
#define FRAGSIM_JOBS_OPTIMIZE_REGION_H

#include <gsl/gsl_rng.h>

#include "jobs/optimize/trials.h"

/* Start from {0}. */
typedef struct {
    const Space *space;
    Kernel kernel;           /* of the model of the loss */
    Point low, high, centre; /* the last is the best trial's place */
    Surrogate *loss;
    Surrogate *success; /* NULL if no trial has failed here */
    double to_beat;     /* the least that the model of the loss expects of any trial */
    double spread;      /* from the least loss to the median */
} Region;

/* A trial must have a result. `spare` is how often region_assume will be called. These are false
 * when memory ran out; call region_close either way. */
bool region_open_whole(Region *region, const Trials *trials, size_t spare);
/* Around the best trial, as far as the nearest trials reach; so it shrinks as they gather there.
 * The Gaussian kernel takes more of them. */
bool region_open_near(Region *region, const Trials *trials, const Region *whole, Kernel kernel,
                      size_t spare);
void region_close(Region *region);

/* The best place that it finds. It gives the improvement that it expects, or NAN when memory ran
 * out. */
double region_propose(Region *region, gsl_rng *random, Point *place);
/* Takes note of a run that will be made there. */
void region_assume(Region *region, const Point *place);

#endif
