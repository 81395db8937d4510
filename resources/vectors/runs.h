/* The placement of a job that asks only for cores. Adjacent nodes mostly have as many of them left,
 * so it takes them a run at a time. */
#ifndef FRAGSIM_RESOURCES_VECTORS_RUNS_H
#define FRAGSIM_RESOURCES_VECTORS_RUNS_H

#include "resources/cluster/pools.h"

typedef struct {
    double rank; /* the lowest goes first, and ties by node */
    NodeRange nodes;
    int32_t cores; /* left on each */
} NodeRun;

typedef struct {
    const Pools *pools;
    size_t partition;     /* or NO_PARTITION */
    const int64_t *cores; /* left on each node */
    NodeRun *items;       /* room for one a node */
} NodeRuns;

/* Writes at most a piece for each node, and gives their number; 0 if the cores are not there. */
size_t runs_place(NodeRuns runs, int32_t cores, Piece *pieces);

#endif
