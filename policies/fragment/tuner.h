/* Finds how wide a site can let its jobs grow, from its own past.
 *
 * What a wide job does to those that come later cannot be seen in the queue of the moment. So the
 * past is replayed, a chunk at a time, under each of some rules, and new jobs follow the rule that
 * would have done best so far. The price of idle nodes is found likewise. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_TUNER_H
#define FRAGSIM_POLICIES_FRAGMENT_TUNER_H

#include "policies/fragment/spare.h"
#include "policies/fragment/trial.h"

enum { TUNER_RULES = 15, TUNER_PRICES = 4 };

typedef struct {
    WidthRule rules[TUNER_RULES];
    double costs[TUNER_RULES];
    size_t best;
    /* With idle nodes at each price, and without them: under the rule that was best at the time. */
    double priced_costs[TUNER_PRICES], unpriced_cost;
    double price;     /* as in SpareNodes */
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

/* The harm comes from wide jobs, so the rule's limit holds for idle nodes too. */
SpareNodes tuner_spare_nodes(const Tuner *tuner, const Simulation *simulation);

#endif
