/* The settings that `advise` considers. */
#ifndef FRAGSIM_STUDY_ADVICE_RULES_H
#define FRAGSIM_STUDY_ADVICE_RULES_H

#include "study/advice/question.h"

size_t advice_rule_count(void);
/* One of them on top of the site's settings. The simpler come first. */
int advice_rule_apply(Candidate *candidate, size_t rule, ReplaySettings site, Machine machine,
                      Error *error);

#endif
