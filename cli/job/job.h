/* What the commands of `fragsim job` share. */
#ifndef FRAGSIM_CLI_JOB_JOB_H
#define FRAGSIM_CLI_JOB_JOB_H

#include "cli/command.h"
#include "jobs/client/submission.h"

extern const Command command_job_submit, command_job_optimize, command_job_status,
    command_job_cancel, command_job_fetch, command_job_history, command_job_serve;

/* What each command's settings start with. */
typedef struct {
    LinkSettings link;
    bool json;
} JobSettings;

extern const Option job_json_option[];
/* Those that take the place of a class's keys, for a SubmissionSettings. */
extern const Option job_override_options[];
int job_check_overrides(const SubmissionSettings *submission, Error *error);

typedef int (*JobWork)(Link *link, void *settings, const StringList *operands, Error *error);

/* Opens the link, does the work, and shows the warnings that are left. */
ExitCode job_perform(JobWork work, void *settings, const StringList *operands, Error *error);
void job_show_warnings(Link *link);

/* Replaces the runs by the answer's. It gives the answer, for the caller to delete, or NULL. */
cJSON *job_ask(Link *link, const char *verb, const char *key, const char *value, Runs *runs,
               Error *error);
/* The same for `status`, where only the runs matter. */
int job_look(Link *link, const char *key, const char *value, Runs *runs, Error *error);

typedef struct {
    const char *key, *value; /* as for job_look */
    double patience;         /* seconds; 0 for no limit */
    bool shows_changes;      /* it prints the table whenever that has changed */
} Waiting;

/* Looks again and again until all have ended. It outlasts a cluster that does not answer a while.
 */
int job_wait(Link *link, Waiting waiting, Runs *runs, Error *error);

void job_add_table(Text *out, const Runs *runs);
/* As a table, or as a JSON array. */
int job_print(const Runs *runs, bool json, Error *error);

#endif
