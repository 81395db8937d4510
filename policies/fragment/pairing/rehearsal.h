/* Trial replays of some jobs under one strategy after another, at the believed speeds. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_REHEARSAL_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_REHEARSAL_H

#include "policies/fragment/pairing/strategy.h"
#include "policies/fragment/trial.h"

/* Start from {0}, and set the first two. */
typedef struct {
    const Widening *widening;
    Outlook *outlook;
    SimJob *jobs; /* compact, in order of arrival */
    size_t count, capacity;
    size_t replays; /* so far */
    Trial trial;
} Rehearsal;

/* Makes room for so many jobs, which the caller then sets. With an `original` they are its first
 * requests, and meet its downtime and holds. False when memory ran out. */
bool rehearsal_prepare(Rehearsal *rehearsal, const Scheduler *original, size_t count);
void rehearsal_free(Rehearsal *rehearsal);

/* The objective's value; lower is better. Guess 0 takes the jobs' run times as they are, and each
 * other guess cuts them short in its own way. */
double rehearsal_cost(Rehearsal *rehearsal, const Strategy *strategy, size_t guess);

#endif
