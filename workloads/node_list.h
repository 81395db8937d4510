/* Slurm's lists of nodes, such as c[01-04,06],m1. */
#ifndef FRAGSIM_WORKLOADS_NODE_LIST_H
#define FRAGSIM_WORKLOADS_NODE_LIST_H

#include "base/words.h"

/* Adds each name. It leaves file and line to the caller. */
int node_list_expand(Words *names, Span list, Error *error);

#endif
