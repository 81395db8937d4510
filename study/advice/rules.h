/* The settings that `advise` considers. */
#ifndef FRAGSIM_STUDY_ADVICE_RULES_H
#define FRAGSIM_STUDY_ADVICE_RULES_H

#include "study/advice/question.h"

size_t advice_rule_count(void);
/* One of them on top of the site's settings. The simpler come first, and the last is `adaptive`. */
int advice_rule_apply(Candidate *candidate, size_t rule, ReplaySettings site, Machine machine,
                      Error *error);
/* Gives a candidate of the first rule, plain `always`, this one. It must allow some width. */
void advice_rule_fix(Candidate *candidate, WidthRule rule);

#endif
