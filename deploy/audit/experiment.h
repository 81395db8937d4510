/* The experiment that the script runs on a site's jobs, as a dump of sacct shows it. */
#ifndef FRAGSIM_DEPLOY_AUDIT_EXPERIMENT_H
#define FRAGSIM_DEPLOY_AUDIT_EXPERIMENT_H

#include "deploy/audit/mark.h"
#include "workloads/read.h"

typedef enum {
    ENDED_COMPLETE,
    ENDED_AT_LIMIT,
    ENDED_FAILED,
    ENDED_CANCELLED,
    ENDED_INTERRUPTED, /* requeued, preempted, or its node failed */
    ENDED_NOT_YET,
    ENDING_COUNT
} Ending;

/* What was known of a submission before its draw. Submissions that agree in it are alike. */
typedef struct {
    uint32_t app; /* in the experiment's `apps` */
    int32_t ranks, threads, nodes, to;
    uint32_t is_range, is_array;
    uint32_t partition, user, name; /* in the experiment's `words` */
    int32_t limit;                  /* minutes, or 0 */
    int32_t
        control_share; /* so that a period with more controls is not set against one with fewer */
} Likeness;

/* One draw: a job, or all the tasks of an array. */
typedef struct {
    Likeness likeness;
    Deed did;
    int32_t new_limit;
    double promised; /* the speed-up on `to` nodes, or NAN */
    uint32_t why;    /* it was left alone; in the experiment's `reasons` */
    uint32_t block;  /* experiment_form_blocks sets it */
} MarkedSubmission;

/* One time that a job or a task ran, or that it never did. */
typedef struct {
    uint32_t submission;
    uint32_t earlier; /* the same job's run before this, or NAME_NONE */
    Time start;       /* or TIME_NONE */
    Time elapsed, limit;
    int32_t nodes, cores;
    Ending ending;
    bool is_repeated; /* its job ran more than once */
    bool is_updated;
} MarkedRun;

/* Start from {0}. */
typedef struct {
    MarkedSubmission *submissions;
    size_t submission_count, submission_capacity;
    MarkedRun *runs;
    size_t run_count, run_capacity;
    Names apps, words, reasons;
    int64_t unmarked; /* the dump's other jobs */
} Experiment;

/* `workload` gets the dump's jobs and warnings. Free all three whether or not it fails. */
int experiment_read(Experiment *experiment, Workload *workload, const StringList *paths,
                    const ReadSettings *settings, ReadFiles *files, Error *error);
void experiment_free(Experiment *experiment);

#endif
