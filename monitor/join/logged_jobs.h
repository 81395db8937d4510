/* The jobs of a batch system's log, found by the id and the time that a sample bears. */
#ifndef FRAGSIM_MONITOR_JOIN_LOGGED_JOBS_H
#define FRAGSIM_MONITOR_JOIN_LOGGED_JOBS_H

#include "base/error.h"
#include "base/words.h"

/* One attempt of one job. Its texts are borrowed, and empty if unknown. */
typedef struct {
    const char *id, *name, *user, *partition;
    uint32_t raw_id; /* by which the nodes know it; 0 if the log does not say */
    Time start, end; /* from 1970 */
    Time runtime;
    int64_t cores, nodes;
    bool has_gpus;

    /* These are set here. The first part of a heterogeneous job stands for the whole. */
    uint32_t leader_id; /* of such a job; else 0 */
    size_t whole;       /* the job that it is a part of, or itself */
    double core_hours;
} LoggedJob;

/* Start from {0}. */
typedef struct {
    LoggedJob *items; /* by raw id and start, once finished */
    size_t count, capacity;
    Words ids;
    int64_t without_raw_id; /* tasks of arrays, which are left out */
} LoggedJobs;

void logged_jobs_free(LoggedJobs *jobs);
/* It copies the id. */
int logged_jobs_add(LoggedJobs *jobs, LoggedJob job, Error *error);
void logged_jobs_finish(LoggedJobs *jobs);

typedef enum {
    MATCH_FOUND,
    MATCH_UNKNOWN_ID,
    MATCH_OTHER_TIME, /* no job of that id ran then */
    MATCH_SEVERAL,    /* as in a dump of several clusters */
    MATCH_KINDS
} JobMatch;

/* Sets `job` to the whole job's place, if it is found. */
JobMatch logged_jobs_find(const LoggedJobs *jobs, Span raw_id, Time time, size_t *job);

#endif
