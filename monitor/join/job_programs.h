/* Joins samples to logged jobs, and finds each job's main program. Its memory grows with the jobs,
 * their programs and their nodes, and not with the samples. */
#ifndef FRAGSIM_MONITOR_JOIN_JOB_PROGRAMS_H
#define FRAGSIM_MONITOR_JOIN_JOB_PROGRAMS_H

#include "base/field.h"
#include "monitor/join/logged_jobs.h"
#include "monitor/store/catalog.h"
#include "monitor/store/sample.h"

typedef enum {
    FOUND_NOTHING, /* no sample is of this job */
    FOUND_TOO_LITTLE,
    FOUND_SEVERAL,
    FOUND_MAIN
} ProgramFinding;

/* But for `job` and `finding`, these are of the program with the most CPU time. */
typedef struct {
    const LoggedJob *job;
    ProgramFinding finding;
    const char *app;    /* its name in a profile and an app map; NULL if there is none */
    const char *second; /* the same of the next program */
    double cpu_share;
    int64_t ranks, threads, nodes_seen;
    double memory_stall_share, memory_gb_s; /* means, or NAN */
} JobProgram;

typedef struct {
    JobProgram *items; /* beside the logged jobs */
    size_t count;
    int64_t samples[MATCH_KINDS]; /* of processes that have a job */
} JobPrograms;

typedef struct JobJoin JobJoin;

/* The jobs must outlive it. NULL when memory ran out. */
JobJoin *job_join_create(const LoggedJobs *jobs, const MetricCatalog *metrics);
void job_join_destroy(JobJoin *join);

int job_join_add(JobJoin *join, const Sample *sample, Error *error);
/* Ends the adding. The result is the join's; NULL on failure. */
const JobPrograms *job_join_finish(JobJoin *join, Error *error);

#endif
