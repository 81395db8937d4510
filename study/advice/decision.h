/* A recommendation, and the checks behind it. docs/checks.md defines them. */
#ifndef FRAGSIM_STUDY_ADVICE_DECISION_H
#define FRAGSIM_STUDY_ADVICE_DECISION_H

#include "base/folders/folder.h"
#include "study/advice/ruling.h"

/* It borrows the strings of the question and of the candidates. */
typedef struct Decision Decision;

/* Checks the candidates, the most promising first, and stops at one that no later one could better.
 * Each costs up to a dozen replays, and is another chance of a false gain, so give a few. With
 * none gaining, give the best all the same: there must be one. NULL on failure. */
Decision *decision_reach(const Question *question, const Candidate *candidates, size_t count,
                         Error *error);
void decision_destroy(Decision *decision);

/* Lists a setting that was considered, unless it has been checked. False when memory ran out. */
bool decision_note_tried(Decision *decision, const Candidate *candidate, double speedup);

Advice decision_advice(const Decision *decision);
/* The one that it is about, and the fixed rule that comes nearest to what that does. */
const Candidate *decision_candidate(const Decision *decision);
WidthRule decision_rule(const Decision *decision);
/* Its replays, for other comparisons on the same question. */
Arms *decision_arms(Decision *decision);
/* Adds decision.csv, checks.csv, before_after.csv, groups.csv, periods_compared.csv, tried.csv. */
int decision_write(const Decision *decision, Folder *folder, Error *error);
/* Refuses beforehand what that would refuse. */
int decision_may_write(const Folder *folder, Error *error);
/* Adds the keys of decision.csv that come before its rule, and `checks`. False when memory ran
 * out. */
bool decision_add_json(cJSON *object, const Decision *decision);

#endif
