/* The input files of one submission, and where each goes under the user's folder. */
#ifndef FRAGSIM_JOBS_CLIENT_STAGING_H
#define FRAGSIM_JOBS_CLIENT_STAGING_H

#include "base/names.h"
#include "jobs/client/link.h"

/* Start from {0}. */
typedef struct {
    Words sources, targets; /* side by side; a folder's source is "" */
    Names known;            /* the targets */
    Text tops;              /* what lies right in the folder last added to, each ended by a zero */
    uint32_t sum;           /* of the targets and the contents */
} Staging;

void staging_free(Staging *staging);

/* Adds files and folders, each under its own name in `folder`. With a pattern, it also adds what
 * that finds in the first of them and in those it finds, under the paths that they give. */
int staging_add(Staging *staging, const char *folder, const StringList *paths, const char *include,
                Error *error);

/* Copies them into the folder `to`. Gives the number of files that had to travel, since the user's
 * folder `home` lacks them, or -1. */
int64_t staging_send(const Staging *staging, const Link *link, const char *to, const char *home,
                     Error *error);

#endif
