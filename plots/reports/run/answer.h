/* The words for one replay. */
#ifndef FRAGSIM_PLOTS_REPORTS_RUN_ANSWER_H
#define FRAGSIM_PLOTS_REPORTS_RUN_ANSWER_H

#include "plots/reports/run/tables.h"

/* What makes a replay say little of the real machine, the gravest first. */
typedef enum { DOUBT_NONE, DOUBT_OVERLOAD, DOUBT_POOR_FIT, DOUBT_MISMATCH } Doubt;

Doubt doubt_of_replay(const RunTables *tables);
int answer_replay(Answer *answer, const RunTables *tables, ProfileTraits profile, Error *error);

#endif
