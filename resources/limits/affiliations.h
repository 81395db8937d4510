/* Whose each job is, and the limits that follow. Jobs that name the same user, account, QOS and
 * partitions share one Affiliation, so the cluster's tables are read only once for them all. */
#ifndef FRAGSIM_RESOURCES_LIMITS_AFFILIATIONS_H
#define FRAGSIM_RESOURCES_LIMITS_AFFILIATIONS_H

#include "resources/limits/terms.h"

typedef struct {
    Affiliation *items;
    size_t count, capacity;
    uint32_t *of_job; /* NULL where the cluster has no rules */
    TermsTable terms;
} Affiliations;

/* Call affiliations_free whether or not it fails. */
int affiliations_init(Affiliations *affiliations, const Cluster *cluster, const Workload *workload,
                      Error *error);
void affiliations_free(Affiliations *affiliations);

static inline const Affiliation *affiliation_of(const Affiliations *affiliations, size_t job)
{
    return &affiliations->items[affiliations->of_job[job]];
}

/* In one of the partitions that the job names. */
static inline Caps caps_of(const Affiliations *affiliations, size_t job, size_t partition)
{
    return terms_caps(&affiliations->terms, affiliation_of(affiliations, job), partition);
}

#endif
