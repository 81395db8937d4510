/* How a long replay tells of its progress, and is told to stop. */
#ifndef FRAGSIM_SIM_TICKER_H
#define FRAGSIM_SIM_TICKER_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/types.h"

#define INTERRUPTED "the replay was interrupted"

typedef struct {
    void (*show)(void *context, size_t done, size_t total); /* or NULL */
    void *context;
    size_t replay, replays;  /* this one's place, from 0, among those that make up the whole */
    const atomic_bool *stop; /* or NULL; another thread may set it */
} Ticker;

/* False if the replay must stop. */
static inline bool ticker_show(const Ticker *ticker, size_t started, size_t jobs)
{
    if (ticker->show)
        ticker->show(ticker->context, ticker->replay * jobs + started,
                     MAX(ticker->replays, 1) * jobs);
    return !ticker->stop || !atomic_load_explicit(ticker->stop, memory_order_relaxed);
}

#endif
