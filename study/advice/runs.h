/* The replays behind a decision. Each is made once, and only what the checks need is kept. */
#ifndef FRAGSIM_STUDY_ADVICE_RUNS_H
#define FRAGSIM_STUDY_ADVICE_RUNS_H

#include "study/advice/question.h"
#include "study/replay/slowed.h"
#include "study/statistics/periods.h"

/* In seconds. */
typedef struct {
    double wait, runtime;
} JobTimes;

void job_times_add(PeriodSums *sums, JobTimes times);

typedef struct {
    Time submit;
    JobTimes times;
    uint32_t job;
    uint8_t width;   /* a JobGroup */
    bool is_widened; /* or on halves */
    bool is_judged;
} JobResult;

/* What is left of one replay. Start from {0}. */
typedef struct {
    Metrics metrics;
    PeriodSums whole, judged;
    WidthRule rule;  /* the fixed one that comes nearest to what it did */
    JobResult *jobs; /* in the workload's order, if they were wanted */
    size_t count;
    SlowedTally programs; /* of those that are judged, the same */
    bool is_batch, has_timeouts, has_random_curves;
} Run;

/* Call run_free whether or not it fails. */
int run_take(Run *run, const Replay *replay, Time judged_from, bool keeps_jobs, Error *error);
void run_free(Run *run);

typedef struct {
    ReplaySettings settings;
    Machine machine;
    bool is_plain, keeps_jobs;
} ArmSpec;

/* One set of options, over all the repeats. */
typedef struct Arm {
    ArmSpec spec;
    bool is_made;
    struct Arm *next;
    Run runs[];
} Arm;

/* Start from {question}. */
typedef struct {
    const Question *question;
    Arm *arms;
    size_t made; /* replays */
} Arms;

/* Finds such an arm, or adds it for arms_make. NULL when memory ran out. */
Arm *arms_want(Arms *arms, ArmSpec spec);
int arms_make(Arms *arms, Error *error);
void arms_free(Arms *arms);

#endif
