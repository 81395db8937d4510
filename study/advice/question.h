/* What is to be decided: whether a setting is better than its baseline on some jobs. */
#ifndef FRAGSIM_STUDY_ADVICE_QUESTION_H
#define FRAGSIM_STUDY_ADVICE_QUESTION_H

#include "study/replay/fitted.h"
#include "study/replay/replay.h"
#include "study/statistics/paired.h"
#include "workloads/models/generator.h"

enum { MOST_REPEATS = 100 };

/* Any two sets of options that replay the same jobs. */
typedef struct {
    ReplaySettings setting, baseline;
    Machine machine; /* the setting's; the baseline's too, unless it names another size */
    /* These may be NULL: */
    const char *objection;     /* a sentence that rules it out, whatever the checks find */
    const Comparison *windows; /* what windows of the caller's own have shown */
} Candidate;

/* What turns the baseline into the setting on a command line. */
void candidate_add_options(Text *out, const Candidate *candidate);

/* How well the baseline reproduces the waits that the log recorded. */
typedef struct {
    const char *trust;              /* as `fit` words it; NULL if there was no fit */
    const char *why_not;            /* then a clause such as "the log records no waits" */
    Time recorded_wait, model_wait; /* means; unused without a trust */
} ModelTrust;

ModelTrust model_trust(const char *trust, Time recorded_wait, Time model_wait);
ModelTrust model_trust_of(const Fitted *fitted);

/* Start from {0}, and set at least the inputs, the metric and the tolerance. */
typedef struct {
    /* For the accounts to be compared, the workload must keep its site tags. */
    ReplayInputs inputs;
    Metric metric;
    /* The whole log is replayed, and the jobs from this submit time on are judged. */
    Time judged_from;
    ModelTrust model;
    /* Set if the inputs are a fitted model. The plain one is the same without the workload's holds
     * and, if they are named here, without these events. */
    bool has_plain_model;
    const char *fitted_events;
    /* A batch is judged by its repeats, and so are workloads that a generator draws for each. */
    const Generator *generator;
    size_t repeats;                                  /* at most MOST_REPEATS; 0 is 1 */
    int64_t (*seed_of)(int64_t seed, size_t repeat); /* NULL counts up from the seed */
    Time window;      /* the length of a log's periods, if the user has chosen one */
    double tolerance; /* a percentage */
    size_t threads;
    /* Called on the calling thread only, in replays. The total grows with each candidate. */
    void (*progress)(void *context, size_t done, size_t total);
    void *context;
} Question;

size_t question_repeats(const Question *question);
int64_t question_seed(const Question *question, int64_t seed, size_t repeat);

/* The row of `--tolerance`, whose settings are one double: the percentage. */
extern const Option tolerance_options[];

#endif
