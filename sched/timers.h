/* Jobs that each wait for a time: a binary heap. The earliest comes first, and ties by arrival. */
#ifndef FRAGSIM_SCHED_TIMERS_H
#define FRAGSIM_SCHED_TIMERS_H

#include "resources/request.h"

typedef struct {
    Time at;
    RequestId request;
} Timer;

/* Start from {0}; free `items`. */
typedef struct {
    Timer *items;
    size_t count, capacity;
} Timers;

/* False when memory ran out. */
bool timers_push(Timers *timers, Timer timer);
RequestId timers_pop(Timers *timers);

static inline Time timers_next(const Timers *timers)
{
    return timers->count ? timers->items->at : TIME_NEVER;
}

#endif
