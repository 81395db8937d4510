/* One user's history: an SQLite file with a row for each run. Only store.c needs SQLite. */
#ifndef FRAGSIM_JOBS_HISTORY_STORE_H
#define FRAGSIM_JOBS_HISTORY_STORE_H

#include "jobs/run.h"

enum { STORE_VERSION = 1 };

typedef struct Store Store;

/* One that is opened to write is made if need be. A newer version is refused. */
Store *store_open(const char *path, bool writes, Error *error);
void store_close(Store *store);

typedef enum {
    RUNS_ALL,
    RUNS_UNFINISHED,
    RUNS_OPEN_TAGS, /* one of those for each batch job */
    RUNS_RECENT,    /* the unfinished, and the last few others */
    RUNS_NAMED,     /* the last run of this name */
    RUNS_OF_TABLE,  /* the last submission of the table of this name */
    RUNS_SUBMITTED, /* those of this submission */
    RUNS_TAGGED     /* those of the batch job with this tag */
} RunChoice;

/* Adds them, oldest first or in their table's order. The first four choices take no key. */
int store_load(Store *store, RunChoice choice, const char *key, Runs *runs, Error *error);
/* How many runs it has ever been given; or -1. */
int64_t store_count(Store *store, Error *error);

/* Writes all of them or none. A run with no id is added and given one; one with no state is
 * removed. */
int store_save(Store *store, Run *runs, size_t count, Error *error);

#endif
