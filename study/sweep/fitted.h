/* A study whose workload is a fitted folder. */
#ifndef FRAGSIM_STUDY_SWEEP_FITTED_H
#define FRAGSIM_STUDY_SWEEP_FITTED_H

#include "study/replay/what_if.h"
#include "study/sweep/cell.h"
#include "study/sweep/grid.h"

/* Before the sources are read: gives the study the folder's site, events and options, where it has
 * none of its own. Nothing for another workload. */
int study_take_fitted(Study *study, Error *error);

/* Replays every cell under the plain model too, and adds what_if.csv. The caller frees the result,
 * which has one for each cell, and is NULL on failure. */
WhatIf *sweep_write_what_if(Folder *folder, const Grid *grid, const Cell *cells, size_t threads,
                            Error *error);

#endif
