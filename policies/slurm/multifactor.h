/* Slurm's priority/multifactor: the weighted sum of a job's age, fair share, size, partition and
 * QOS, each between 0 and 1. Age and fair share are as of the last calculation period. */
#ifndef FRAGSIM_POLICIES_SLURM_MULTIFACTOR_H
#define FRAGSIM_POLICIES_SLURM_MULTIFACTOR_H

#include "policies/slurm/fair_tree.h"
#include "sched/scheduler.h"

/* All that a job's priority and limits in one partition rest on, but for its age. */
typedef struct {
    uint32_t affiliation, partition;
    uint32_t limits;      /* its scheduler_cohort */
    uint32_t user;        /* a small number, or NAME_NONE */
    int32_t width;        /* its request's nodes */
    int32_t nodes, cores; /* for the size factor; 0 if that has no weight */
} JobTraits;

/* What never changes of a priority. */
typedef struct {
    int64_t tier;
    double points;        /* for size, partition and QOS */
    uint32_t association; /* in the tree, if fair share has a weight */
} Factors;

typedef struct {
    const Cluster *cluster;
    const Affiliations *affiliations; /* NULL where the cluster has no rules */
    PriorityWeights weights;
    int64_t top_partition, top_qos; /* the highest priorities */
    FairTree tree;
    uint32_t *associations; /* by affiliation; NULL unless fair share has a weight */
    Time now;               /* of the last calculation; always 0 if no priority ever changes */
} Multifactor;

/* False when memory ran out; call multifactor_free either way. */
bool multifactor_init(Multifactor *priorities, const Cluster *cluster, const Site *site);
void multifactor_free(Multifactor *priorities);

JobTraits multifactor_traits(const Multifactor *priorities, const Scheduler *scheduler,
                             RequestId request, size_t partition);
Factors multifactor_factors(const Multifactor *priorities, const JobTraits *traits);

/* When priorities are next calculated anew, or TIME_NEVER. */
static inline Time multifactor_next_period(const Multifactor *priorities)
{
    const PriorityWeights *weights = &priorities->weights;
    return weights->age || priorities->associations ? priorities->now + weights->period
                                                    : TIME_NEVER;
}

/* Makes the last calculation that is due. Those before it would leave no trace. */
void multifactor_advance(Multifactor *priorities, Time now);
/* A job takes its cores, or with a sign of -1 gives them back. */
void multifactor_charge(Multifactor *priorities, const Scheduler *scheduler, const Booking *booking,
                        int sign);

static inline double multifactor_ageless(const Multifactor *priorities, Factors factors)
{
    if (!priorities->associations)
        return factors.points;
    return factors.points + (double)priorities->weights.fairshare *
                                fair_tree_factor(&priorities->tree, factors.association);
}

/* A whole number from 1 to 2^32 - 1, as in Slurm. The age counts from `since`. */
static inline int64_t multifactor_priority(const Multifactor *priorities, double ageless,
                                           Time since)
{
    const PriorityWeights *weights = &priorities->weights;
    Time age = MAX(priorities->now - since, 0);
    double factor = age < weights->max_age ? (double)age / (double)weights->max_age : 1;
    double sum = ageless + factor * (double)weights->age;
    int64_t priority = (int64_t)MIN(sum, (double)UINT32_MAX);
    return MAX(priority, 1);
}

/* The higher goes first: by tier, and then by priority. */
static inline int64_t multifactor_rank(const Multifactor *priorities, int64_t tier, double ageless,
                                       Time since)
{
    return tier * (INT64_C(1) << 32) + multifactor_priority(priorities, ageless, since);
}

#endif
