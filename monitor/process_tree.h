/* The metrics of a process together with its descendants. */
#ifndef FRAGSIM_MONITOR_PROCESS_TREE_H
#define FRAGSIM_MONITOR_PROCESS_TREE_H

#include "monitor/sampling.h"

enum {
    PROCESS_OCCUPANCY,
    PROCESS_XTASK,
    PROCESS_RESIDENT,
    PROCESS_READ,
    PROCESS_WRITE,
    PROCESS_METRICS
};

typedef struct ProcessTree ProcessTree;

/* NULL when memory ran out. The root must outlive the tree. */
ProcessTree *process_tree_create(const char *root, pid_t pid);
void process_tree_destroy(ProcessTree *tree);

/* The reason for an absence lasts as long as the tree. A NULL tree gives no reasons. */
SampleMetric process_tree_metric(const ProcessTree *tree, size_t index);
/* Fills PROCESS_METRICS values for the `seconds` since the last call. `tick_seconds` is the same
 * interval by CLOCK_MONOTONIC_COARSE. It allocates only to hold more descendants than before. */
void process_tree_take(ProcessTree *tree, double seconds, double tick_seconds, double *values);

#endif
