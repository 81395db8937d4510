/* The setting that a sweep recommends: chosen from its cells, and then put through the checks. */
#ifndef FRAGSIM_STUDY_SWEEP_RECOMMEND_H
#define FRAGSIM_STUDY_SWEEP_RECOMMEND_H

#include "study/advice/decision.h"
#include "study/sweep/cell.h"
#include "study/sweep/sweep.h"

/* Adds the decision's tables, and gives its JSON. That stays NULL, and there are no tables, unless
 * some cell fragments and its baseline does not. */
int sweep_recommend(cJSON **json, Folder *folder, const Grid *grid, const Cell *cells,
                    const SweepOptions *options, Error *error);

#endif
