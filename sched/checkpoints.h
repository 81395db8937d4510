/* A job saves its work after each interval of it, but not at its end. */
#ifndef FRAGSIM_SCHED_CHECKPOINTS_H
#define FRAGSIM_SCHED_CHECKPOINTS_H

#include "base/types.h"

typedef struct {
    Time interval; /* 0 for never */
    Time cost;
} Checkpoints;

/* The time that so much work takes. */
static inline Wide checkpoints_stretch(Checkpoints checkpoints, Time work)
{
    return work + (checkpoints.interval
                       ? (Wide)((work - 1) / checkpoints.interval) * checkpoints.cost
                       : 0);
}

#define CHECKPOINTS_OVERFLOW \
    "with its checkpoints a job would take more than the limit of 2 x 10^11 s"

/* Up to that limit, a job's length can still be added to any time before CLOCK_LIMIT. */
static inline bool checkpoints_overflow(Checkpoints checkpoints, Time work)
{
    return checkpoints_stretch(checkpoints, work) > 2 * (Wide)TIME_LIMIT;
}

/* How many are whole after a job has run for so long. */
static inline int64_t checkpoints_made(Checkpoints checkpoints, Time time)
{
    return checkpoints.interval ? time / (checkpoints.interval + checkpoints.cost) : 0;
}

/* The most work that takes no longer than this. */
static inline Time checkpoints_work_within(Checkpoints checkpoints, Time time)
{
    if (!checkpoints.interval || time == TIME_NEVER)
        return time;
    Time rest = time % (checkpoints.interval + checkpoints.cost);
    return checkpoints_made(checkpoints, time) * checkpoints.interval +
           MIN(rest, checkpoints.interval);
}

#endif
