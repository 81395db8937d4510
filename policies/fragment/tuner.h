/* Finds how wide a site can let its jobs grow, from its own past.
 *
 * What a wide job does to those that come later cannot be seen in the queue of the moment. So the
 * past is replayed, a chunk at a time, under each of some rules, and new jobs follow the rule that
 * would have done best so far. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_TUNER_H
#define FRAGSIM_POLICIES_FRAGMENT_TUNER_H

#include "policies/fragment/trial.h"

enum { TUNER_RULES = 15 };

typedef struct {
    WidthRule rules[TUNER_RULES];
    double costs[TUNER_RULES];
    size_t best;
    RequestId learnt; /* the requests before this have been replayed */
} Tuner;

void tuner_init(Tuner *tuner, const Widening *widening);
/* Learns what it can from the requests before `first`. False when memory ran out. */
bool tuner_learn(Tuner *tuner, const Widening *widening, const Scheduler *scheduler,
                 RequestId first, Trial *trial);

static inline WidthRule tuner_rule(const Tuner *tuner)
{
    return tuner->rules[tuner->best];
}

#endif
