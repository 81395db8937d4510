/* A rule for which jobs are halved, and beside whom. No strategy forms a pair that the outlook does
 * not allow. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_STRATEGY_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_STRATEGY_H

#include "policies/fragment/pairing/outlook.h"

/* What the jobs of one case do. */
typedef enum {
    HABIT_OPEN,    /* may leave free halves for others */
    HABIT_GUEST,   /* is halved only if it then takes no more idle nodes than it would compact */
    HABIT_COMPACT, /* is never halved */
    HABIT_HALVED,  /* waits for halves even where it would fit compact */
    HABIT_COUNT
} Habit;

typedef struct {
    uint8_t habit;
    int8_t fussiness; /* raises the merit that its pairs need, in steps */
} CaseRule;

typedef struct {
    double least_merit;  /* of any pair */
    double wanted_merit; /* of a pair with a job that could also start compact */
    CaseRule cases[PAIR_CASE_LIMIT];
} Strategy;

/* The strategies that are tried everywhere. The usual one holds until there is a past. */
enum { STRATEGY_COMPACT, STRATEGY_USUAL, STOCK_STRATEGIES = 6 };
Strategy strategy_stock(size_t index);

/* A strategy at work in one replay. */
typedef struct {
    const Outlook *outlook;
    Strategy strategy;
    /* From this request on, a case's run of halved jobs is broken now and then by a compact one,
     * for them to be compared with. */
    RequestId controls_from;
    uint8_t streaks[PAIR_CASE_LIMIT];
} Matcher;

/* What the scheduler asks of it. The matcher must outlive the result. */
Halving matcher_halving(Matcher *matcher);
/* What a job that arrives compact asks for. */
Request matcher_request(const Matcher *matcher, Request compact);

#endif
