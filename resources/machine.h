/* The simulated machine. */
#ifndef FRAGSIM_RESOURCES_MACHINE_H
#define FRAGSIM_RESOURCES_MACHINE_H

#include "workloads/workload.h"

typedef enum { SIZE_FROM_OPTION, SIZE_FROM_HEADER, SIZE_FROM_PEAK, SIZE_FROM_CLUSTER } SizeSource;

typedef struct {
    int32_t nodes;          /* K */
    int32_t cores_per_node; /* P */
    SizeSource source;      /* of K */
} Machine;

/* With `nodes` 0, the size is the log's: what its header states, else its peak use. */
int machine_for(Machine *machine, const Workload *workload, int64_t nodes, int64_t cores_per_node,
                Error *error);

/* The log's size as nodes of one core, however many; or -1. */
int64_t machine_processors(const Workload *workload, SizeSource *source, Error *error);

/* For files, and for people. */
const char *machine_source_name(SizeSource source);
const char *machine_source_phrase(SizeSource source);

#endif
