/* The formulas among a replay's options, ready to be evaluated. */
#ifndef FRAGSIM_STUDY_REPLAY_FORMULAS_H
#define FRAGSIM_STUDY_REPLAY_FORMULAS_H

#include "study/replay/settings.h"

typedef struct {
    Formula *formula;
    Order order;
} FormulaOrder;

/* Start from {0}. */
typedef struct {
    FormulaOrder queue, backfill;
    Formula *width;
} Formulas;

/* Completes the rules that replay_rules gave, which then borrow the formulas. Call formulas_free
 * whether or not it fails. */
int formulas_init(Formulas *formulas, const ReplaySettings *settings, Rules *rules, Error *error);
void formulas_free(Formulas *formulas);

#endif
