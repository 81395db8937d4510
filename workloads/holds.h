/* What keeps jobs from being eligible as they are submitted: delays, other jobs and the throttles
 * of arrays. Jobs are named by their positions in the finished, sorted job table. */
#ifndef FRAGSIM_WORKLOADS_HOLDS_H
#define FRAGSIM_WORKLOADS_HOLDS_H

#include "base/error.h"

/* Slurm's kinds come to these two. A log holds only jobs that ran, so whatever afterok, afternotok
 * or aftercorr asked of the outcome was met; a singleton comes after its namesake's end. */
typedef enum { AFTER_END, AFTER_START } DependencyKind;

typedef struct {
    uint32_t job; /* the predecessor; it may stand later in the table, but there is no cycle */
    DependencyKind kind;
    Time lag; /* it is met this long after that end or start */
} Dependency;

/* A job is eligible once its delay has passed and its dependencies are met. A task of an array
 * must also wait while `throttle` of that array's tasks run. All zero for a job that is not held.
 */
typedef struct {
    Time delay;                /* from its submit time, so it moves with that */
    uint32_t first_dependency; /* in `dependencies` */
    uint32_t dependency_count;
    uint32_t array;   /* from 0 to array_count - 1; it has a meaning only beside a throttle */
    int32_t throttle; /* the same for all the tasks of an array; 0 for none */
    bool needs_any;   /* one dependency is enough, as Slurm's `?` says */
} JobHold;

/* Start from {0}, which holds no job. */
typedef struct {
    JobHold *jobs; /* beside the workload's jobs, or NULL if none is held */
    Dependency *dependencies;
    size_t dependency_count, dependency_capacity;
    uint32_t array_count;
} Holds;

/* Makes `jobs`, all zero, unless it is there. */
int holds_reserve(Holds *holds, size_t job_count, Error *error);
void holds_free(Holds *holds);

/* A job's dependencies must be added together, with no other job's between them. */
int holds_add_dependency(Holds *holds, size_t job, Dependency dependency, Error *error);

/* Those of `count` jobs from `first` on, less their dependencies on other jobs. Call holds_free
 * whether or not it fails. */
int holds_slice(Holds *slice, const Holds *holds, size_t first, size_t count, Error *error);

#endif
