/* The model that reproduces a log's recorded waits: what is inferred, and which of it is kept. */
#ifndef FRAGSIM_ANALYSIS_FIT_FIT_H
#define FRAGSIM_ANALYSIS_FIT_FIT_H

#include "analysis/fit/holds.h"
#include "analysis/fit/machine.h"
#include "analysis/fit/match.h"
#include "study/replay/sources.h"

/* A model that was replayed. */
typedef struct {
    int64_t order;
    bool has_findings; /* the caps and the downtime */
    HoldUse use;
    double wait_ratio, period_error, job_error, held_share;
    Time mean_wait;
} Trial;

enum { MOST_TRIALS = 32 };

/* Start from {0}, and do not move it. */
typedef struct {
    Sources *sources;
    InferredMachine machine;
    Cluster *cluster; /* that machine's, or the one given */
    Recording recording;
    Events events;
    Caps caps;
    InferredHold *inferred;
    Trial trials[MOST_TRIALS]; /* the first has nothing inferred but the machine */
    size_t trial_count;
    /* The model that is kept: */
    Trial best;
    Workload workload; /* the log's arrays, with holds of its own */
    Replay replay;
    Match match;
    Time plain_wait; /* its mean wait with no holds and no downtime */
} Fit;

/* The sources have been read with the users, waits and extras, and with a cluster or none. It adds
 * the caps to that cluster. Call fit_free whether or not it fails. */
int fit_run(Fit *fit, Sources *sources, GivenSize size, Ticker ticker, Error *error);
void fit_free(Fit *fit);

/* The first part of a job's recorded wait, in which a model has it held. */
typedef struct {
    Time fixed, chained;
} HeldTime;

HeldTime fit_holds_of(const Fit *fit, size_t job, HoldUse use);

#endif
