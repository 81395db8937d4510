/* One limit, as it bears on a job in one partition. */
#ifndef FRAGSIM_RESOURCES_LIMITS_CAP_H
#define FRAGSIM_RESOURCES_LIMITS_CAP_H

#include "resources/cluster/demands.h"
#include "resources/cluster/layout.h"

/* A job's time limit is measured beside the LimitKinds, and is bounded only PER_JOB. */
enum { LIMIT_TIME = LIMIT_KINDS, MEASURES };

/* What a job counts for under the limits. */
typedef struct {
    int64_t of[MEASURES];
} Charge;

typedef enum { OWNER_PARTITION, OWNER_QOS, OWNER_ACCOUNT, OWNER_MEMBER } LimitOwner;

typedef struct {
    int64_t most;     /* NO_LIMIT if another replaces it, so that the job only counts for others */
    const char *name; /* of its owner; the cluster holds it */
    uint32_t tally;   /* that the jobs which count together share; none if it is PER_JOB */
    uint8_t owner, scope, measure;
} Cap;

/* It follows from the request alone, by the partition's usual node, so that it is known before the
 * job is placed. */
Charge charge_of(const Demand *demand, const Extent *partition, const Workload *workload,
                 size_t job);

/* Slurm's word for a job that it keeps waiting. */
const char *cap_reason(const Cap *cap);
/* As "the QOS 'normal' allows 3 running jobs for each user (QOSMaxJobsPerUserLimit)". */
void cap_describe(Text *out, const Cap *cap);
/* As "3 nodes". */
void measure_describe(Text *out, size_t measure, int64_t amount);

#endif
