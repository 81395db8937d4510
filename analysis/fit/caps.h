/* Caps on what one user may have running, as a log shows them: a level that is never passed, and at
 * which jobs wait beside idle nodes until one of their user's ends. */
#ifndef FRAGSIM_ANALYSIS_FIT_CAPS_H
#define FRAGSIM_ANALYSIS_FIT_CAPS_H

#include "analysis/fit/recording.h"

/* The jobs of one user under one QOS. */
typedef struct {
    uint32_t qos; /* in `qos_names` */
    Steps held[LIMIT_KINDS];
} Owner;

typedef struct {
    int64_t most; /* or NO_LIMIT */
    int64_t witnesses; /* the jobs that were seen to wait at it */
} Cap;

typedef struct {
    const Recording *recording;
    Names qos_names;
    Cap (*of_qos)[LIMIT_KINDS];
    Owner *owners;
    size_t owner_count;
    uint32_t *owner_of; /* by job; NAME_NONE if it has no user */
    Cluster cluster; /* the recording's, with the caps that it lacked; it owns only its QOS */
} Caps;

/* Call caps_free whether or not it fails. */
int caps_infer(Caps *caps, const Recording *recording, Error *error);
void caps_free(Caps *caps);

size_t caps_count(const Caps *caps);
/* Fills in `cluster`. */
int caps_apply(Caps *caps, Error *error);
/* Adds "3 jobs a user" and so on, with commas. */
void caps_describe(Text *out, const Caps *caps);

/* When a cap last kept the job from starting; or else when it became eligible. */
Time caps_released(const Caps *caps, size_t job);

#endif
