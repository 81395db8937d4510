/* The setting that a sweep recommends: chosen from its cells, and then put through the checks. */
#ifndef FRAGSIM_STUDY_SWEEP_RECOMMEND_H
#define FRAGSIM_STUDY_SWEEP_RECOMMEND_H

#include "study/advice/decision.h"
#include "study/advice/ways.h"
#include "study/sweep/cell.h"
#include "study/sweep/sweep.h"

/* As JSON. Start from {0}. */
typedef struct {
    cJSON *decision, *ways;
} Conclusion;

/* Adds the tables of the decision, and of the ways to use a node in the case that it is about.
 * There are none, and the conclusion stays empty, unless some cell fragments and its baseline does
 * not. */
int sweep_recommend(Conclusion *conclusion, Folder *folder, const Grid *grid, const Cell *cells,
                    const SweepOptions *options, Error *error);

#endif
