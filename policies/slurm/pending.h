/* The pending jobs in Slurm's order. A job stands in it once for each of its partitions.
 *
 * Jobs with the same traits differ in priority only by their age, so their order among themselves
 * never changes. They form a cohort. Only the cohorts' first jobs are sorted, and a walk merges the
 * others in as far as it goes: a pass costs nothing for the jobs that it does not reach. */
#ifndef FRAGSIM_POLICIES_SLURM_PENDING_H
#define FRAGSIM_POLICIES_SLURM_PENDING_H

#include "policies/slurm/multifactor.h"

#define NO_ENTRY UINT32_MAX

typedef struct {
    Time since; /* from when its age counts */
    RequestId request;
    uint32_t cohort;
    uint32_t previous, next; /* in its cohort; `next` also links the spare entries */
    uint32_t twin;           /* in a ring of the job's entries */
} Entry;

typedef struct {
    JobTraits traits;
    Factors factors;
    double ageless; /* its priority but for the age */
    Time ageless_at;
    uint32_t first, last; /* `first` also links the spare cohorts */
} PendingCohort;

/* An entry with its place in the order. */
typedef struct {
    int64_t rank; /* the highest first */
    uint32_t entry, cohort;
} Turn;

typedef struct {
    Turn *items;
    size_t count, capacity;
} Turns;

/* Start from PENDING_EMPTY. */
typedef struct {
    Entry *entries;
    PendingCohort *cohorts;
    size_t entry_count, entry_capacity, cohort_count, cohort_capacity;
    uint32_t spare_entry, spare_cohort;
    Turns heads;    /* one for each cohort in use, which may be empty until the next sort */
    Time sorted_at; /* the priorities' time; TIME_NONE if jobs have come or gone since */
    /* The walk: */
    size_t next_head;
    Turns followers; /* a heap of the next jobs of the cohorts that it has entered */
    Turn last;       /* that it gave, unless the cohort was left */
} Pending;

#define PENDING_EMPTY \
    ((Pending){.spare_entry = NO_ENTRY, .spare_cohort = NO_ENTRY, .sorted_at = TIME_NONE})

void pending_free(Pending *pending);

/* `twin` is the job's entry for another partition, or NO_ENTRY. Gives the new entry; NO_ENTRY when
 * memory ran out. */
uint32_t pending_add(Pending *pending, const Multifactor *priorities, const JobTraits *traits,
                     Entry entry);
/* With its twins. Not during a walk. */
void pending_remove(Pending *pending, uint32_t entry);

void pending_begin_walk(Pending *pending, const Multifactor *priorities);
/* False at the end. */
bool pending_next(Pending *pending, const Multifactor *priorities, Turn *turn);

/* The walk passes over the rest of the last job's cohort. */
static inline void pending_leave_cohort(Pending *pending)
{
    pending->last.entry = NO_ENTRY;
}

static inline RequestId pending_request(const Pending *pending, Turn turn)
{
    return pending->entries[turn.entry].request;
}

static inline const JobTraits *pending_traits(const Pending *pending, Turn turn)
{
    return &pending->cohorts[turn.cohort].traits;
}

#endif
