/* Which of a cluster's limits bind a job, by Slurm's hierarchy: where several owners have the same
 * limit, it is that of the partition's QOS, else of the job's QOS, else of the user's association,
 * else of the nearest account. But the totals of every account above a job hold side by side, and a
 * partition's own limits always hold. */
#ifndef FRAGSIM_RESOURCES_LIMITS_TERMS_H
#define FRAGSIM_RESOURCES_LIMITS_TERMS_H

#include "base/interner.h"
#include "resources/limits/cap.h"

typedef struct {
    PartitionSet named;
    uint32_t account, member, qos; /* in the cluster, or NAME_NONE */
    /* Numbers that tell all users and all accounts apart, listed or not. A job with NAME_NONE is
     * under no limit for each user, or for each account. */
    uint32_t user_key, account_key;
    size_t first_terms;
    unsigned tallied; /* a bit for each measure that counts toward some tally */
} Affiliation;

/* An affiliation's limits in one partition. */
typedef struct {
    size_t partition, first_cap, cap_count;
} Terms;

typedef struct {
    Terms *terms;
    size_t count, capacity;
    Cap *caps;
    size_t cap_count, cap_capacity;
    Interner tallies;
} TermsTable;

typedef struct {
    const Cap *items;
    size_t count;
} Caps;

TermsTable terms_table_empty(void);
void terms_table_free(TermsTable *table);

/* For each partition that it names; this sets its last two members. False when memory ran out. */
bool terms_add(TermsTable *table, const Cluster *cluster, Affiliation *affiliation);

static inline Caps terms_caps(const TermsTable *table, const Affiliation *affiliation,
                              size_t partition)
{
    const Terms *terms = &table->terms[affiliation->first_terms];
    while (terms->partition != partition)
        terms++;
    return (Caps){terms->cap_count ? table->caps + terms->first_cap : NULL, terms->cap_count};
}

#endif
