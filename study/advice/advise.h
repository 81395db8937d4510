/* From a log to a decision: the fit, the search, the checks and the rival ways. */
#ifndef FRAGSIM_STUDY_ADVICE_ADVISE_H
#define FRAGSIM_STUDY_ADVICE_ADVISE_H

#include "study/advice/decision.h"
#include "study/advice/model.h"
#include "study/advice/search.h"
#include "study/advice/ways.h"

/* Start from {0}, set the first group, read the site, and do not move it. */
typedef struct {
    double tolerance;
    size_t threads;
    Ticker ticker; /* of all the work */

    AdvisedSite site;
    Replay as_it_is; /* the whole log on the model, with no extra nodes */
    Question question;
    RuleTrial *tried;
    size_t tried_count;
    RuleTrial adaptive; /* is never picked, but the rule on which it ends may be */
    Candidate picks[MOST_LOOKS];
    Decision *decision;
    Ways *ways;
    size_t stage, shown; /* of the progress */
} Advising;

/* Call advising_free whether or not it fails. */
int advising_decide(Advising *advising, Error *error);
void advising_free(Advising *advising);

#endif
