/* How many processes a program has at once on a node, from samples in any order and in constant
 * memory. It counts them at the few instants whose hashes are lowest, and takes the median. Such an
 * instant is kept from its first sample on, so its count is whole. Start from {0}. */
#ifndef FRAGSIM_MONITOR_JOIN_HEADCOUNT_H
#define FRAGSIM_MONITOR_JOIN_HEADCOUNT_H

#include "base/types.h"

enum { COUNTED_INSTANTS = 9 };

typedef struct {
    uint32_t hashes[COUNTED_INSTANTS], counts[COUNTED_INSTANTS];
    uint32_t size;
} Headcount;

void headcount_add(Headcount *headcount, int64_t milliseconds);
/* Of two in the middle, the higher: programs start and end with fewer. */
int64_t headcount_median(const Headcount *headcount);

#endif
