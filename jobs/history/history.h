/* What the history adds up to, and the files that feed it back into the simulator. */
#ifndef FRAGSIM_JOBS_HISTORY_HISTORY_H
#define FRAGSIM_JOBS_HISTORY_HISTORY_H

#include "jobs/run.h"

/* The jobs of one user, class or month (of submission, in UTC); or, by `all`, every job. */
typedef struct {
    const char *by, *name;
    int64_t jobs, completed, failed, cancelled, timeout, lost, unfinished, fragmented;
    double core_seconds, node_seconds; /* as charged */
    double rank_seconds;               /* of the cores that had a rank or a thread */
    Time mean_wait, mean_runtime;
} UsageRow;

/* The completed jobs of one class, size and width that ran in one piece. */
typedef struct {
    const char *class, *app;
    int64_t np, cores_per_node, base_nodes, nodes, jobs;
    Time predicted, program_time;      /* means */
    double time_ratio;                 /* real over predicted */
    double predicted_speedup, speedup; /* the second against the class's jobs on N nodes */
    int64_t threads;
} Prediction;

extern const Field usage_fields[], prediction_fields[];

/* Start from {0}. */
typedef struct {
    UsageRow *usages; /* all; then by user, class and month */
    size_t usage_count, usage_capacity;
    Prediction *predictions;
    size_t prediction_count, prediction_capacity;
    Words names;
} JobHistory;

/* The runs must outlive it. Call job_history_free whether or not it fails. */
int job_history_sum(JobHistory *history, const Runs *runs, Error *error);
void job_history_free(JobHistory *history);

/* Its two tables, each with a header. */
void job_history_add_csv(const JobHistory *history, Text *summary, Text *predictions);

/* Whether its program's time says how long its class takes at its width. */
bool run_is_timing(const Run *run);

#endif
