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
    int64_t most;      /* or NO_LIMIT */
    int64_t witnesses; /* the jobs that were seen to wait at it */
} UserCap;

typedef struct {
    const Recording *recording;
    Names qos_names;
    UserCap (*of_qos)[LIMIT_KINDS];
    Owner *owners;
    size_t owner_count;
    uint32_t *owner_of; /* by job; NAME_NONE if it has no user */
    Cluster cluster;    /* the recording's, with the caps that it lacked */
} UserCaps;

/* Call user_caps_free whether or not it fails. */
int user_caps_infer(UserCaps *caps, const Recording *recording, Error *error);
void user_caps_free(UserCaps *caps);

size_t user_caps_count(const UserCaps *caps);
/* Fills in `cluster`. */
int user_caps_apply(UserCaps *caps, Error *error);
/* Adds "3 jobs a user" and so on, with commas. */
void user_caps_describe(Text *out, const UserCaps *caps);

/* When a cap last kept the job from starting; or else when it became eligible. */
Time user_caps_released(const UserCaps *caps, size_t job);

#endif
