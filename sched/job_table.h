/* The jobs that a scheduler may be given. */
#ifndef FRAGSIM_SCHED_JOB_TABLE_H
#define FRAGSIM_SCHED_JOB_TABLE_H

#include "resources/machine.h"
#include "resources/request.h"

/* Whoever runs the clock owns the requests. It may change one until it is submitted, and later by
 * scheduler_amend. */
typedef struct {
    const Request *requests;
    size_t count;
    Machine machine;
    const JobDetail *details; /* by a request's `job`, or NULL */
    size_t user_count;
    const Holds *holds;  /* likewise, or NULL if no job is held */
    const Job *jobs;     /* likewise, or NULL; for their cores alone */
    int32_t shared_node; /* a real node in those of a request if all cores are shared, else 0 */
} JobTable;

static inline int32_t job_table_cores(const JobTable *table, RequestId request)
{
    const Request *job = &table->requests[request];
    return table->jobs ? table->jobs[job->job].cores : job->nodes * table->machine.cores_per_node;
}

/* NAME_NONE if the workload does not say. */
static inline uint32_t job_table_user(const JobTable *table, RequestId request)
{
    return table->details ? table->details[table->requests[request].job].user : NAME_NONE;
}

#endif
