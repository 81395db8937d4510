/* The mode `coschedule`: jobs run on one half of each of about twice their nodes, and other jobs on
 * the other halves. This is what its pairings share: the kinds of the jobs, and their speeds. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_COSCHEDULING_H
#define FRAGSIM_POLICIES_FRAGMENT_COSCHEDULING_H

#include "policies/fragment/mode.h"

/* What the pair table and the profile say of a kind. */
typedef struct {
    uint32_t of_case;
    int32_t ranks;
    double alone; /* its speed with no partner */
    /* The same in truth, before its scale, which no pairing may read: */
    uint32_t true_case;
    double true_alone;
} KindFacts;

/* The mode's `state`. */
typedef struct {
    Widening *widening;
    const PairTable *table;
    uint32_t *kind_of; /* by job */
    JobKind *kinds;
    KindFacts *facts; /* beside them */
    size_t kind_capacity, facts_capacity;
    /* A pairing may change both. At first, any pair of the table may form, and runs as it says. */
    Halving halving;
    Speeds speeds;
    struct Matchmaker *matchmaker; /* under `adaptive` */
} Coscheduling;

/* As the table has it; 0 if the two never share. The partner may be NO_KIND. */
static inline double coscheduling_speed(const Coscheduling *own, uint32_t kind, uint32_t partner)
{
    const KindFacts *facts = &own->facts[kind];
    return partner == NO_KIND ? facts->alone
                              : pair_speed(own->table, facts->of_case, own->facts[partner].of_case);
}

#endif
