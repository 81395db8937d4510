/* The user's side of a submission: it reads the table, sends the inputs, and has the server submit.
 */
#ifndef FRAGSIM_JOBS_CLIENT_SUBMISSION_H
#define FRAGSIM_JOBS_CLIENT_SUBMISSION_H

#include "jobs/client/link.h"
#include "jobs/run.h"

/* What is not given is NULL or 0. */
typedef struct {
    const char *class;
    const char *name;  /* of the job, or of the table */
    const char *table; /* its file */
    /* In place of that file's, as run_table_read gives them. The class must use each parameter. */
    const cJSON *rows;
    int64_t np;
    const char *partition, *account, *fragment;
    Time time;
    bool is_fresh;
    StringList files;
} SubmissionSettings;

/* Adds the scripts that it would submit. */
int submission_script(Link *link, const SubmissionSettings *submission, Text *scripts,
                      Error *error);

/* What the cluster says before a submission; 0 for what it does not say. */
typedef struct {
    int64_t last_id;  /* in the history; those of later jobs exceed it */
    int64_t commands; /* a checksum of the class's commands, and of where it finds its result */
} Prospect;

/* Refuses what submission_send would refuse before any file travels. */
int submission_check(Link *link, const SubmissionSettings *submission, Prospect *prospect,
                     Error *error);

/* Adds the runs, and gives the number of files that travelled, or -1. Until submission_confirm, the
 * same submission gives the same runs again. */
int64_t submission_send(Link *link, const SubmissionSettings *submission, Runs *runs, Error *error);
int submission_confirm(Link *link, const Runs *runs, Error *error);

#endif
