/* Makes the runs of a study's grid that are not yet stored, on several threads. */
#ifndef FRAGSIM_STUDY_SWEEP_SWEEP_H
#define FRAGSIM_STUDY_SWEEP_SWEEP_H

#include "study/sweep/grid.h"
#include "study/sweep/run_store.h"

typedef struct {
    size_t threads;
    Shard shard;
    bool merges; /* it runs nothing, and needs every run to be there */
    /* Called often, on the calling thread only. May be NULL. */
    void (*progress)(void *context, size_t done, size_t total);
    void *context;
} SweepOptions;

/* Of the shard's runs, or of all. */
typedef struct {
    size_t runs, kept;
} SweepCount;

int sweep_run(const Grid *grid, const SweepOptions *options, RunStore *store, SweepCount *count,
              Error *error);

#endif
