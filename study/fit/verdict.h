/* What a fit comes to: its figures, the causes of the recorded wait, and how far to trust it. */
#ifndef FRAGSIM_STUDY_FIT_VERDICT_H
#define FRAGSIM_STUDY_FIT_VERDICT_H

#include "study/fit/fit.h"

typedef enum {
    CAUSE_HOLD,
    CAUSE_CHAIN,
    CAUSE_DOWNTIME,
    CAUSE_CAP,
    CAUSE_QUEUE,
    WAIT_CAUSES
} WaitCause;

typedef struct {
    const char *trust, *order, *policy, *sharing, *nodes_source, *caps;
    int64_t jobs, rejected, nodes, cores, partitions;
    int64_t chained_jobs, held_jobs, downtimes;
    double wait_ratio, period_error, job_error, held_share, uninferred_ratio;
    Time recorded_wait, simulated_wait, period, downtime;
    int64_t replayed_jobs;
    Time fitted_wait, plain_wait; /* over all the jobs replayed, as `run` gives them */
    double causes[WAIT_CAUSES];   /* shares of the recorded wait */
    Text reasons;                 /* for the trust, one a line */
    Text caps_text;
} Verdict;

/* Call verdict_free whether or not it fails. */
int verdict_reach(Verdict *verdict, const Fit *fit, Error *error);
void verdict_free(Verdict *verdict);

/* For a model that was not fitted, which can be graded only by how near its waits come. */
const char *verdict_trust_by_waits(const Match *match);

cJSON *verdict_json(const Verdict *verdict);
void verdict_add_csv(Text *out, const Verdict *verdict);

#endif
