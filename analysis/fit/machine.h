/* A machine's nodes, partitions and sharing, as its log shows them. */
#ifndef FRAGSIM_ANALYSIS_FIT_MACHINE_H
#define FRAGSIM_ANALYSIS_FIT_MACHINE_H

#include "resources/cluster/cluster.h"

typedef struct {
    int64_t nodes, cores_per_node; /* 0 if not given */
} GivenSize;

typedef struct {
    Cluster cluster;
    bool shares_nodes;  /* where no partition says */
    const char *source; /* for people, as "from ..." */
} InferredMachine;

/* With a number of nodes given, they are equal and have no partitions. Call cluster_free whether or
 * not it fails. */
int machine_infer(InferredMachine *machine, const Workload *workload, GivenSize given,
                  Error *error);

#endif
