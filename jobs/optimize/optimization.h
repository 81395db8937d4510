/* An optimisation: what is sought, and its runs so far. */
#ifndef FRAGSIM_JOBS_OPTIMIZE_OPTIMIZATION_H
#define FRAGSIM_JOBS_OPTIMIZE_OPTIMIZATION_H

#include "jobs/optimize/trials.h"
#include "jobs/run.h"

enum { TARGET_RESULT, TARGET_PROGRAM_TIME };
const char *target_name(size_t index);

/* What must not change once a run has been made. The trials hold the parameters. */
typedef struct {
    const char *name, *class;
    int64_t np, target, design, seed;
    bool maximizes;
    int64_t inputs; /* their checksum */
} Problem;

/* Start from the problem and the space. */
typedef struct {
    Problem problem;
    Trials trials;
    /* Of the last batch, while it has not ended: the history's last id before it, by which its jobs
     * are told from older ones of their names; and its submission, NULL until that is known. */
    int64_t last_id;
    const char *submission;
    int64_t commands; /* the checksum of the class's, as of the last batch; 0 if unknown */
    Words texts;      /* of the trials and the submission */
} Optimization;

void optimization_free(Optimization *optimization);
/* A copy that lasts as long as the optimisation; NULL for NULL. words_check tells of failure. */
const char *optimization_keep(Optimization *optimization, const char *text);

typedef struct {
    char text[256];
} TrialName;

/* Of its job. */
TrialName trial_name(const Optimization *optimization, const Trial *trial);
/* The first trial of the batch that has not ended; the end of the trials if all have. */
Trial *optimization_open_batch(const Optimization *optimization);
bool optimization_has_open_batch(const Optimization *optimization);
/* That batch as the rows of a table of runs (jobs/client/run_table.h); NULL when memory ran out. */
cJSON *optimization_rows(const Optimization *optimization);
/* True if the runs are that batch's jobs, all of them. */
bool optimization_is_submitted_as(const Optimization *optimization, const Runs *runs);
/* Ends that batch with what came of its jobs. */
int optimization_take_endings(Optimization *optimization, const Runs *runs, Error *error);

/* Sets a trial's loss and `has_failed` from its state and result. */
void trial_judge(Trial *trial, const Problem *problem);
/* What was measured; NAN if nothing. */
double trial_value(const Trial *trial, const Problem *problem);

#endif
