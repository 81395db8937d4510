/* A replay's result in words. */
#ifndef FRAGSIM_PLOTS_REPORTS_RUN_ANSWER_H
#define FRAGSIM_PLOTS_REPORTS_RUN_ANSWER_H

#include "plots/reports/common/answer.h"

/* From a replay's summary: its own row and then, if it fragments, the row of `off`. */
int answer_replay(Answer *answer, const Table *summary, ProfileTraits profile, Error *error);

#endif
