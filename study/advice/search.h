/* Tries each rule on the first part of a log, and picks the few that are judged on the rest. */
#ifndef FRAGSIM_STUDY_ADVICE_SEARCH_H
#define FRAGSIM_STUDY_ADVICE_SEARCH_H

#include "study/advice/question.h"

/* How a rule did on the first part. */
typedef struct {
    Candidate candidate;
    double speedup;
    double half_speedup; /* with half the programs' gain; only for a harmless rule that gains */
    int64_t widened;
    double extra_share; /* of the machine's time that the extra nodes took */
    WidthRule ended_on; /* the one that it was given, or that its mode learnt */
    bool is_harmless;   /* no other metric and no group is worse by more than the tolerance */
} RuleTrial;

enum { MOST_LOOKS = 3 };

/* The simpler come first among the `tried`. Gives how many it picked, at least one, the most
 * promising first. */
size_t search_pick(Candidate picks[MOST_LOOKS], const RuleTrial *tried, size_t count);

/* The submit time from which jobs are judged, and which the search never sees. */
Time search_end(const Workload *log);
/* Fills in all but their candidates, from the jobs before the question's `judged_from`. */
int search_try(RuleTrial *tried, size_t count, const Question *question, Error *error);

#endif
