/* Inputs on their way to their jobs.
 *
 * Files travel while no lock is held, so each submission sends them to a folder of its own, which
 * has the shape of the user's. They enter a job's folder only under the user's lock, once the name
 * is known to be free. A submission that is refused has therefore changed no job's file. */
#ifndef FRAGSIM_JOBS_SERVER_INCOMING_H
#define FRAGSIM_JOBS_SERVER_INCOMING_H

#include "jobs/home.h"

/* Names a new folder, which rsync will make, and removes those that were left a week ago. */
int incoming_reserve(const Home *home, Path *folder, Error *error);
/* Takes back from the client a path that incoming_reserve gave; it refuses any other. */
int incoming_find(const Home *home, const char *path, Path *folder, Error *error);

/* Moves what came for `target`, a path under the user's folder, over what is there. */
int incoming_deliver(const Home *home, const char *folder, const char *target, Error *error);

#endif
