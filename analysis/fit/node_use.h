/* What each node ran, from the lists of nodes in a log. */
#ifndef FRAGSIM_ANALYSIS_FIT_NODE_USE_H
#define FRAGSIM_ANALYSIS_FIT_NODE_USE_H

#include "resources/cluster/cluster.h"

enum { PARTITION_WORDS = MOST_PARTITIONS / 64 };

typedef struct {
    uint64_t partitions[PARTITION_WORDS]; /* a bit for each whose jobs it ran */
    int64_t most_cores, most_gpus;        /* that it must have, to have run them */
    int64_t jobs, cores, gpus;            /* at the instant that is being read */
} NodeUse;

typedef struct {
    int64_t jobs, joined; /* that ran; and those that started on a node where another ran */
} PartitionUse;

/* Start from {0}. */
typedef struct {
    Names names;
    NodeUse *nodes; /* beside their names */
    size_t capacity;
    PartitionUse partitions[MOST_PARTITIONS];
} NodeUses;

/* It finds no nodes unless nearly every job that ran has a list. Call node_uses_free whether or not
 * it fails. */
int node_uses_find(NodeUses *uses, const Workload *workload, const Names *partitions, Error *error);
void node_uses_free(NodeUses *uses);

/* The place among these names of the first that the job names, or else 0. */
uint32_t recorded_partition(const Workload *workload, size_t job, const Names *partitions);

#endif
