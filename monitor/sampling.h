/* What the sampler and each of its sources share: what to watch, and how a metric is described. */
#ifndef FRAGSIM_MONITOR_SAMPLING_H
#define FRAGSIM_MONITOR_SAMPLING_H

#include <sys/types.h>

#include "base/options/option.h"

typedef struct {
    pid_t pid;         /* what it starts counts as part of it */
    bool with_node;    /* also sample the node; the metrics are the same either way */
    StringList groups; /* files of counter groups, beside the built-in ones */
    const char *root;  /* holds proc/ and sys/; NULL for the real ones */
    /* Stands in for the clocks and the counters; NULL for the real ones. */
    const struct SystemCalls *calls;
} SamplerSettings;

typedef struct {
    const char *name;   /* lower case, digits and underscores */
    const char *label;  /* for people, with the unit: "Resident memory (MiB)" */
    const char *absent; /* why it cannot be measured; NULL if it can, or if it is not asked for */
    bool of_node;
} SampleMetric;

#endif
