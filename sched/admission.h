/* What the running jobs have used of each limit, and so in which partitions a waiting job may
 * start.
 *
 * Jobs with the same partitions, under the same limits and counting for as much, form a cohort. A
 * cohort is a section of the queue, and is tested once for all its jobs. Those that differ only in
 * their users' own limits have the same pool. */
#ifndef FRAGSIM_SCHED_ADMISSION_H
#define FRAGSIM_SCHED_ADMISSION_H

#include "resources/admissible.h"
#include "sched/queue/sections.h"

/* A cohort cannot start in the partition while the cap's tally is above `most_used`. */
typedef struct {
    const Cap *cap;
    int64_t most_used;
    uint32_t tally, partition;
    uint32_t cohort,
        earlier; /* if the cap is a user's own: its tally's check before this, from 1 */
} Check;

typedef struct {
    PartitionSet partitions; /* empty until it has had a job */
    size_t first_check, check_count;
} Cohort;

typedef struct {
    Charge charge;      /* while it `counts` */
    uint16_t partition; /* the same */
    uint16_t only;      /* the partition to which it is confined, or NO_PARTITION */
    bool counts;        /* toward its limits */
} Ticket;

typedef struct {
    const Site *site;
    const JobTable *table;
    bool by_user;         /* the order is, so no cohort may mix users */
    int64_t *used;        /* by tally */
    uint32_t *last_check; /* the same, from 1; only of a user's own caps */
    Ticket *tickets;      /* these two by request */
    uint32_t *cohort_of;
    Interner keys;
    Cohort *cohorts; /* beside the keys and the sections */
    size_t cohort_capacity, section_capacity;
    Check *checks;
    size_t check_count, check_capacity;
    Sections sections;
    PartitionSet hidden; /* the queue shows only jobs that are open to some other */
    uint64_t charges;    /* how often a tally has grown */
} Admission;

/* For a site that site_restricts. NULL when memory ran out. */
Admission *admission_create(const Site *site, const JobTable *table, bool by_user);
void admission_destroy(Admission *admission);

/* The partitions that admit a request at all. */
PartitionSet admission_partitions(const Admission *admission, RequestId request);
/* Before a job waits or is adopted. False when memory ran out. */
bool admission_enter(Admission *admission, RequestId request, PartitionSet partitions,
                     uint8_t class_id);

/* Where a job may be, limits aside; and where they let it start now. */
PartitionSet admission_choices(const Admission *admission, RequestId request);
PartitionSet admission_open(const Admission *admission, RequestId request);
/* What keeps it from starting in one of its partitions now, or NULL. */
const Cap *admission_limit(const Admission *admission, RequestId request, size_t partition);

/* These make a job count toward its limits as its request now is, and no longer. They give the bits
 * for sections_review. */
uint64_t admission_charge(Admission *admission, RequestId request, size_t partition);
uint64_t admission_refund(Admission *admission, RequestId request);
/* Makes a waiting job count already, in the first partition that is open to it. It is confined to
 * that one, unless it would count for just the same in all its others. */
uint64_t admission_promise(Admission *admission, RequestId request);

/* Whether the limits allow a job that runs to have so many nodes. */
bool admission_may_widen(const Admission *admission, RequestId request, int32_t nodes);

#endif
