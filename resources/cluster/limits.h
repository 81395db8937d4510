/* Limits on what running jobs hold, as partitions, QOS, accounts and their users have them. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_LIMITS_H
#define FRAGSIM_RESOURCES_CLUSTER_LIMITS_H

#include "base/types.h"

/* No count is above it. A limit of 0 admits no job, as in Slurm. */
#define NO_LIMIT INT64_MAX

typedef enum { LIMIT_JOBS, LIMIT_NODES, LIMIT_CORES, LIMIT_GPUS, LIMIT_KINDS } LimitKind;

/* Which of the jobs under the limits' owner count together. For a QOS these are Slurm's MaxTRES,
 * MaxTRESPU, MaxTRESPA and GrpTRES. For an account, PER_USER is its MaxJobs, which counts a user's
 * jobs in one account, and IN_TOTAL is GrpJobs and GrpTRES, which take in the accounts below it. */
typedef enum { PER_JOB, PER_USER, PER_ACCOUNT, IN_TOTAL, LIMIT_SCOPES } LimitScope;

typedef struct {
    int64_t most[LIMIT_SCOPES][LIMIT_KINDS]; /* or NO_LIMIT; the keys are max_KIND_SCOPE */
    Time max_time;                           /* on a job's time limit; or TIME_NEVER */
} Limits;

static inline Limits limits_none(void)
{
    Limits limits = {.max_time = TIME_NEVER};
    for (size_t scope = 0; scope < LIMIT_SCOPES; scope++)
        for (size_t kind = 0; kind < LIMIT_KINDS; kind++)
            limits.most[scope][kind] = NO_LIMIT;
    return limits;
}

#endif
