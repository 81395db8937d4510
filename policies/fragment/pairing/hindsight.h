/* Finds a strategy for jobs that keep arriving.
 *
 * What a halved job does to those that come later cannot be seen in the queue of the moment. So the
 * past is replayed, a chunk at a time, under each stock strategy, and the one that would have done
 * best is followed. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_HINDSIGHT_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_HINDSIGHT_H

#include "policies/fragment/pairing/rehearsal.h"

/* Start from {0}. */
typedef struct {
    double costs[STOCK_STRATEGIES];
    size_t replayed;  /* the jobs behind them */
    RequestId learnt; /* the requests before this are past */
} Hindsight;

/* Replays what is due of the requests before `first`. False when memory ran out, here and below. */
bool hindsight_learn(Hindsight *hindsight, Rehearsal *rehearsal, const Simulation *simulation,
                     RequestId first);
/* When the outlook has changed: forgets the costs, and replays the latest jobs again. */
bool hindsight_relearn(Hindsight *hindsight, Rehearsal *rehearsal, const Simulation *simulation);
/* The number of a stock strategy. */
size_t hindsight_best(const Hindsight *hindsight);

#endif
