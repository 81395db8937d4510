/* A row of times that finds the first one at or below a limit in logarithmic time. Each node holds
 * the least of its eight children, which share a cache line. */
#ifndef FRAGSIM_SCHED_QUEUE_MIN_TREE_H
#define FRAGSIM_SCHED_QUEUE_MIN_TREE_H

#include "base/types.h"

enum { MIN_TREE_FAN = 8 };

/* The levels follow each other from the leaves up to one of a single group; each is padded to
 * whole groups. */
typedef struct {
    Time *cells; /* min_tree_size(leaves) of them, all TIME_NEVER at first */
    uint32_t leaves;
} MinTree;

size_t min_tree_size(size_t leaves);

/* Fills an empty leaf. */
void min_tree_set(MinTree tree, size_t leaf, Time value);
/* Empties a leaf; `least` is the least of all, before and after. */
void min_tree_clear(MinTree tree, size_t leaf, Time *least);
/* The first leaf from `start` on that is at most `limit`. There must be one. */
size_t min_tree_find(MinTree tree, size_t start, Time limit);

#endif
