/* Submits a plan's runs, exactly once.
 *
 * A run is in the history, with a tag, before the batch system hears of it, so it can be found
 * whatever fails. And until the user is known to have been told of a submission, the same
 * submission with the same inputs is answered with that one.
 *
 * The caller holds the user's lock, so no other submission comes between the check that a name is
 * free and the moment at which the history says that it is taken. */
#ifndef FRAGSIM_JOBS_SERVER_SUBMIT_H
#define FRAGSIM_JOBS_SERVER_SUBMIT_H

#include "jobs/script/plan.h"

/* What the client says of the inputs that it has sent. */
typedef struct {
    int64_t submission, inputs; /* checksums */
    const char
        *incoming;   /* where they are (jobs/server/incoming.h); NULL if nothing is to be moved */
    int64_t last_id; /* the history's when they set out; INT64_MAX if it does not say */
} Delivery;

/* What the history holds of a submission. Start from {0}; free `last`. */
typedef struct {
    Runs last;      /* the last run of each of its names that has one */
    bool is_repeat; /* they are of this very submission, and the user has not been told */
    bool is_busy;   /* one of them waits or runs */
    int64_t inputs; /* their checksum */
} Earlier;

/* Refuses a submission whose folders are in use by another. It changes no file of a job. */
int submit_check(const Plan *plan, int64_t sum, Earlier *earlier, Error *error);
/* Adds all the submission's runs to `runs`, as the history now has them. */
int submit_runs(Plan *plan, Delivery delivery, Runs *runs, Error *error);

#endif
