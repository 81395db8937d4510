/* The model that reproduces a log's recorded waits: what is inferred, and which of it is kept. */
#ifndef FRAGSIM_STUDY_FIT_FIT_H
#define FRAGSIM_STUDY_FIT_FIT_H

#include "analysis/fit/holds.h"
#include "analysis/fit/machine.h"
#include "analysis/fit/match.h"
#include "study/replay/sources.h"

typedef enum {
    CHOICE_POLICY,
    CHOICE_ORDER,
    CHOICE_HOLDS,
    CHOICE_SERIES,
    CHOICE_FINDINGS,
    FIT_CHOICES
} FitChoice;

/* A model, and how it did. */
typedef struct {
    /* A policy's and an order's index, a HoldUse, whether the chains take in series, and whether it
     * has the caps and the downtime. */
    int64_t choices[FIT_CHOICES];
    double wait_ratio, period_error, job_error, held_share;
    Time mean_wait;
} Trial;

static inline HoldUse trial_holds(const Trial *trial)
{
    return (HoldUse)trial->choices[CHOICE_HOLDS];
}

static inline bool trial_has_findings(const Trial *trial)
{
    return trial->choices[CHOICE_FINDINGS];
}

enum { MOST_TRIALS = 48 };

/* Start from {0}, and do not move it. */
typedef struct {
    /* These may be set beforehand: */
    Ticker ticker; /* told of each trial */

    Sources *sources;
    InferredMachine machine;
    Cluster *cluster; /* that machine's, or the one given, without the caps */
    Recording recording;
    Events events;
    UserCaps caps;
    InferredHold *inferred[2]; /* without series, and with */
    Trial trials[MOST_TRIALS]; /* the first has nothing inferred but the machine */
    size_t trial_count;
    /* The model that is kept: */
    Trial best;
    Workload workload; /* the log's arrays, with holds of its own */
    Replay replay;
    Match match;
    Time plain_wait; /* its mean wait with no holds and no downtime */
} Fit;

/* The sources have been read with the users, waits and extras, and with a cluster or none. Call
 * fit_free whether or not it fails. */
int fit_infer(Fit *fit, Sources *sources, GivenSize size, Error *error);
void fit_free(Fit *fit);

/* Replays a model and fills in how it did. Its workload, replay and match stay in the fit. */
int fit_measure(Fit *fit, Trial *trial, Error *error);
/* Makes this the model that is kept. */
int fit_keep(Fit *fit, Trial trial, Error *error);

static inline const Cluster *fit_cluster(const Fit *fit, const Trial *trial)
{
    return trial_has_findings(trial) ? &fit->caps.cluster : fit->cluster;
}

static inline const InferredHold *fit_inferred(const Fit *fit, const Trial *trial)
{
    return fit->inferred[trial->choices[CHOICE_SERIES]];
}

/* The first part of a job's recorded wait, in which a model has it held. */
typedef struct {
    Time fixed, chained;
} HeldTime;

HeldTime fit_holds_of(const Fit *fit, size_t job, const Trial *trial);

#endif
