/* Users' run-time estimates, after Tsafrir, Etsion and Feitelson, "Modeling User Runtime
 * Estimates" (JSSPP 2005): a histogram of a few round values, randomly assigned to the jobs. */
#ifndef FRAGSIM_WORKLOADS_MODELS_ESTIMATES_H
#define FRAGSIM_WORKLOADS_MODELS_ESTIMATES_H

#include <gsl/gsl_rng.h>

#include "workloads/workload.h"

/* Gives each of one or more jobs an estimate from its run time up to `largest`, which is an hour
 * or more. Longer run times are cut to `largest`. */
int estimates_assign(Job *jobs, size_t count, Time largest, const gsl_rng *random, Error *error);

#endif
