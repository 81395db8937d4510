/* Searches in packed arrays: the fastest way in a short queue. */
#ifndef FRAGSIM_SCHED_QUEUE_SCAN_H
#define FRAGSIM_SCHED_QUEUE_SCAN_H

#include "resources/gap.h"

/* A scan takes so many entries at a time: a loop of few rounds is seldom mispredicted. As many
 * past the last must have INT32_MAX nodes. */
enum { SCAN_STEP = 32 };

typedef struct {
    /* The position of the first job that fits, or at least `count` if none does. */
    size_t (*first_fit)(const int32_t *nodes, const Time *estimates, size_t count, Gap gap);
    /* INT32_MAX of no jobs. */
    int32_t (*narrowest)(const int32_t *nodes, size_t count);
} QueueScan;

QueueScan queue_scan_choose(bool simd);

#endif
