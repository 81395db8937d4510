/* Brings runs up to date from the batch system, their scripts' records and their output. */
#ifndef FRAGSIM_JOBS_SERVER_TRACK_H
#define FRAGSIM_JOBS_SERVER_TRACK_H

#include "batch/system.h"
#include "jobs/home.h"

enum { TRACK_UNSAVED = 1 };

/* It saves what has changed, and drops the runs that turn out never to have been submitted. If the
 * batch system does not answer, nothing changes. TRACK_UNSAVED, with the reason in `error`, says
 * that the runs are up to date but the history is not. */
int track_runs(const Home *home, Runs *runs, Error *error);
/* The same for all the unfinished runs in the history. */
int track_unfinished(const Home *home, Error *error);
/* Returns to the history the runs that only their receipts know, as track_runs finds them. */
int track_lost(const Home *home, Error *error);

/* NULL if it names none that we know. */
const BatchSystem *run_system(const Run *run);
/* Notes that the batch system has taken it under this number. */
void run_set_number(Run *run, Runs *runs, int64_t number);

#endif
