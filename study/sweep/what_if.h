/* A study whose workload is a fitted folder. */
#ifndef FRAGSIM_STUDY_SWEEP_WHAT_IF_H
#define FRAGSIM_STUDY_SWEEP_WHAT_IF_H

#include "study/replay/what_if.h"
#include "study/sweep/cell.h"
#include "study/sweep/grid.h"

/* Replays every cell under the plain model too, and adds what_if.csv. The caller frees the result,
 * which has one for each cell, and is NULL on failure. */
WhatIf *sweep_write_what_if(Folder *folder, const Grid *grid, const Cell *cells, size_t threads,
                            Error *error);

#endif
