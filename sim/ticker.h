/* How a long replay tells of its progress. */
#ifndef FRAGSIM_SIM_TICKER_H
#define FRAGSIM_SIM_TICKER_H

#include "base/types.h"

typedef struct {
    void (*show)(void *context, size_t done, size_t total); /* or NULL */
    void *context;
    size_t replay, replays; /* this one's place, from 0, among those that make up the whole */
} Ticker;

static inline void ticker_show(const Ticker *ticker, size_t started, size_t jobs)
{
    if (ticker->show)
        ticker->show(ticker->context, ticker->replay * jobs + started,
                     MAX(ticker->replays, 1) * jobs);
}

#endif
