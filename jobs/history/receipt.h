/* A second copy of the runs of each batch job that may still wait or run, in a file named by its
 * tag. If the history is emptied, removed or put back from a backup, the receipts return those runs
 * to it, so that their names stay taken. Call all of this under the user's lock. */
#ifndef FRAGSIM_JOBS_HISTORY_RECEIPT_H
#define FRAGSIM_JOBS_HISTORY_RECEIPT_H

#include "jobs/home.h"

enum { RECEIPT_VERSION = 1 };

/* For those of the runs that have this tag, before the batch system hears of them. */
int receipt_write(const Home *home, const Runs *runs, const char *tag, Error *error);
/* Adds the runs of the receipts that the history does not know, with no id. */
int receipts_read_lost(const Home *home, Runs *runs, Error *error);
/* Removes those of which the history has no unfinished run. That means "ended" only once the lost
 * runs are back in it. */
void receipts_remove_settled(const Home *home);

#endif
