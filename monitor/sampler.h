/* Samples a process, its counters and its node. A metric that cannot be measured is absent, with
 * the reason, and never zero. */
#ifndef FRAGSIM_MONITOR_SAMPLER_H
#define FRAGSIM_MONITOR_SAMPLER_H

#include "monitor/sampling.h"

typedef struct Sampler Sampler;

/* Counting starts here. It fails only for a bad group file or for lack of memory. */
Sampler *sampler_create(const SamplerSettings *settings, Error *error);
void sampler_destroy(Sampler *sampler);

/* The same list, in the same order, wherever the group files are the same. */
const SampleMetric *sampler_metrics(const Sampler *sampler, size_t *count);
/* A value for each metric over the time since the last call, and then the next group's turn. NAN
 * is what was not measured in this interval. The values last until the next call. */
const double *sampler_take(Sampler *sampler);

#endif
