/* A sweep's finished runs, kept in its folder so that it can be resumed, split and merged.
 *
 * Each shard appends to a file of its own in WORK_FOLDER. A whole sweep copies their runs into one
 * more, and makes its tables from that file alone: so they have the same bytes however the runs
 * came about, and memory holds only an offset for each. */
#ifndef FRAGSIM_STUDY_SWEEP_RUN_STORE_H
#define FRAGSIM_STUDY_SWEEP_RUN_STORE_H

#include "sim/metrics/metrics.h"

#define WORK_FOLDER "work"

/* The runs whose number modulo `count` is `number` - 1. With a count of 0, the whole sweep. */
typedef struct {
    int64_t number, count;
} Shard;

typedef struct RunStore RunStore;

/* Each run has so many parts, each a line of its own. `study` is the manifest's fingerprint. */
RunStore *run_store_open(const char *folder, Shard shard, size_t runs, size_t parts, uint32_t study,
                         Error *error);
void run_store_close(RunStore *store);

/* Threads may share a store, if each run has one writer. */
bool run_store_has(const RunStore *store, size_t run);
int run_store_add(RunStore *store, size_t run, const Metrics *parts, Error *error);
int run_store_flush(RunStore *store, Error *error);
/* For a whole sweep, once it is flushed. */
int run_store_get(const RunStore *store, size_t run, size_t part, Metrics *metrics, Error *error);

/* The last step: it gives the file the same bytes, in whatever order the runs ended. */
int run_store_put_in_order(RunStore *store, Error *error);

/* Into how many shards the sweep was split, by the files found; 0 if there are none. */
int64_t run_store_shard_count(const RunStore *store);

#endif
