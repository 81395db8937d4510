/* The processes that ran for at least some time, from a first pass over the samples. A second pass
 * can then keep all of their samples, the early ones too. Start from {0}, with `least` set. */
#ifndef FRAGSIM_MONITOR_STATS_LIFETIMES_H
#define FRAGSIM_MONITOR_STATS_LIFETIMES_H

#include "base/names.h"
#include "monitor/store/query.h"

typedef struct Lifetime Lifetime;

typedef struct {
    double least; /* seconds */
    Names nodes;
    Lifetime *items;
    size_t count, capacity;
    int64_t without_pid;     /* samples too early to count on their own, and of no known process */
    int64_t without_runtime; /* samples that cannot show their process to be long */
} Lifetimes;

/* Samples may come in any order. */
int lifetimes_note(Lifetimes *lifetimes, const Sample *sample, Error *error);
/* Ends the noting; needed for what follows. */
void lifetimes_finish(Lifetimes *lifetimes);
/* Whether the sample is of a process that was seen to reach the least time, then or later. */
bool lifetimes_cover(const Lifetimes *lifetimes, const Sample *sample);
void lifetimes_free(Lifetimes *lifetimes);

#endif
