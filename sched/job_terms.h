/* The names that a formula has for a job. Times are in seconds. */
#ifndef FRAGSIM_SCHED_JOB_TERMS_H
#define FRAGSIM_SCHED_JOB_TERMS_H

#include "sched/state.h"

typedef enum {
    TERM_NODES,
    TERM_CORES,
    TERM_ESTIMATE,
    TERM_SUBMIT,
    TERM_WAIT,
    TERM_USAGE,
    JOB_TERMS
} JobTerm;

#define JOB_TERM_NAMES "nodes", "cores", "estimate", "submit", "wait", "usage"

static inline double term_seconds(Time time)
{
    return (double)time / SECOND;
}

/* Where cores are shared, a request counts cores, and its nodes may be a fraction. */
static inline double term_nodes(const Scheduler *scheduler, double nodes)
{
    return scheduler->table->shared_node ? nodes / scheduler->table->shared_node : nodes;
}

/* Sets the first JOB_TERMS values. The usage is 0 unless it is asked for. */
static inline void job_terms(const Scheduler *scheduler, RequestId request, bool with_usage,
                             double *values)
{
    const Request *job = &scheduler->requests[request];
    const JobTable *table = scheduler->table;
    values[TERM_NODES] = term_nodes(scheduler, job->nodes);
    values[TERM_CORES] = job_table_cores(table, request);
    values[TERM_ESTIMATE] = term_seconds(job->estimate);
    values[TERM_SUBMIT] = term_seconds(job->submit);
    values[TERM_WAIT] = term_seconds(scheduler->now - job->submit);
    values[TERM_USAGE] =
        with_usage
            ? term_nodes(scheduler, usage_now(&scheduler->usages, job_table_user(table, request)))
            : 0;
}

#endif
