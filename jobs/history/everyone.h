/* The whole site's history. Each user writes a file of their own, so none needs a right to
 * another's.
 */
#ifndef FRAGSIM_JOBS_HISTORY_EVERYONE_H
#define FRAGSIM_JOBS_HISTORY_EVERYONE_H

#include "jobs/home.h"

/* Adds the runs of every user under the root, by submit time. A history that cannot be read is left
 * out, with a line of warning. */
int everyone_load(const Home *home, Runs *runs, Text *warnings, Error *error);

#endif
