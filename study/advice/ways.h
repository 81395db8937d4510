/* The ways to use a node, side by side on the same jobs: compact, shared, spread and co-scheduled.
 * They are findings; only a decision recommends. */
#ifndef FRAGSIM_STUDY_ADVICE_WAYS_H
#define FRAGSIM_STUDY_ADVICE_WAYS_H

#include "base/folders/folder.h"
#include "study/advice/runs.h"

/* They share a site and a machine, and are compared with that site unfragmented. */
typedef struct {
    Machine machine;
    ReplaySettings spread;
    /* These may be NULL: */
    const ReplaySettings *also_spread, *coscheduled;
} Rivals;

typedef struct Ways Ways;

/* A site's settings with a mode in place of their own, and each of its options at the default. */
ReplaySettings site_with_mode(ReplaySettings settings, const char *mode);

/* Adds to the arms the replays that they lack. NULL on failure. */
Ways *ways_compare(Arms *arms, const Rivals *rivals, Error *error);
void ways_destroy(Ways *ways);

/* Adds ways.csv and, for co-scheduling, coschedule_checks.csv and slowed.csv. */
int ways_write(const Ways *ways, Folder *folder, Error *error);
/* Refuses beforehand what that would refuse. */
int ways_may_write(const Folder *folder, Error *error);
/* The rows of ways.csv, as an array; it is empty if `ways` is NULL. */
cJSON *ways_json(const Ways *ways);

#endif
