/* Which of a pair table's cases each job of a workload is. */
#ifndef FRAGSIM_WORKLOADS_JOB_CASES_H
#define FRAGSIM_WORKLOADS_JOB_CASES_H

#include "profiles/pair_table.h"
#include "workloads/workload.h"

/* Gives each job the case of its program that has the nearest rank count, or CASE_NONE if the table
 * lacks the program or the case has no partner. Where the workload names no programs, the seed
 * draws one for each job. Release the array with free. */
uint32_t *job_cases_find(const Workload *workload, const PairTable *table, int64_t seed,
                         Error *error);

/* True if no row of the table has these two jobs' programs at their rank counts. */
static inline bool job_pair_is_transferred(const PairTable *table, uint32_t own, int32_t own_ranks,
                                           uint32_t partner, int32_t partner_ranks)
{
    return pair_of(table, own, partner).transferred || table->cases[own].ranks != own_ranks ||
           table->cases[partner].ranks != partner_ranks;
}

#endif
