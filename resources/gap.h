/* The one question that backfilling asks of a queue. */
#ifndef FRAGSIM_RESOURCES_GAP_H
#define FRAGSIM_RESOURCES_GAP_H

#include "base/types.h"

/* Room beside a reservation. A job fits if it needs at most `spare` nodes, or at most `nodes` and
 * is estimated to take at most `length`. */
typedef struct {
    int32_t nodes;
    int32_t spare; /* at most `nodes` */
    Time length;   /* below TIME_NEVER */
} Gap;

/* Jobs that need different licences, GPUs or partitions have different gaps, and lie in different
 * classes. */
enum { MOST_CLASSES = 64, ALL_CLASSES = MOST_CLASSES };

static inline bool gap_holds(Gap gap, int32_t nodes, Time estimate)
{
    return nodes <= gap.spare || (nodes <= gap.nodes && estimate <= gap.length);
}

static inline bool gap_is_within(Gap gap, Gap other)
{
    return (gap.nodes <= other.nodes) & (gap.spare <= other.spare) & (gap.length <= other.length);
}

#endif
