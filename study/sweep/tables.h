/* runs.csv and a sweep's cells, from its stored runs. No byte depends on the threads. */
#ifndef FRAGSIM_STUDY_SWEEP_TABLES_H
#define FRAGSIM_STUDY_SWEEP_TABLES_H

#include "base/io/output.h"
#include "study/sweep/cell.h"
#include "study/sweep/grid.h"
#include "study/sweep/run_store.h"

/* Gives the concluded cells, which the caller frees; or NULL. */
Cell *sweep_tabulate(const Grid *grid, const RunStore *store, size_t threads, Output *runs,
                     Error *error);

#endif
