/* What a policy may ask and do. All of it holds on every kind of machine: a job fits only if its
 * licences, GPUs and memory are there too, in one of its partitions and within its limits, and it
 * would disturb no reservation or maintenance. */
#ifndef FRAGSIM_SCHED_PASS_H
#define FRAGSIM_SCHED_PASS_H

#include "sched/claims.h"
#include "sched/offers.h"
#include "sched/ranges.h"
#include "sched/restrictions.h"
#include "sched/scheduler.h"

/* What scheduler_wanted gives, or while a reservation stands a longer form of it. */
static inline bool scheduler_booking_fits(Scheduler *scheduler, const Booking *wanted)
{
    return (!scheduler->admission || restrictions_allow(scheduler, wanted->request)) &&
           (scheduler->guests ? guests_fit_now(scheduler, wanted->request, wanted->until)
                              : resources_fit_now(&scheduler->resources, wanted));
}

static inline bool scheduler_fits_now(Scheduler *scheduler, RequestId request)
{
    Booking wanted = scheduler_wanted(scheduler, request);
    return scheduler_booking_fits(scheduler, &wanted);
}

/* False only if no job of the queue fits now. It is cheaper than a search. */
static inline bool scheduler_any_may_fit(Scheduler *scheduler)
{
    return scheduler->queue->length &&
           queue_may_fit(scheduler->queue, resources_widest(&scheduler->resources));
}

/* The first job of the queue that fits now, in one of the rules' two orders; or NO_REQUEST. */
Place scheduler_first_to_fit(Scheduler *scheduler, const Order *order);

/* Starts a job of the queue. One that does not fit stays out of the queue until the pass ends, so a
 * policy that goes by nodes alone simply passes over it. */
void scheduler_start(Scheduler *scheduler, Place place);
/* Starts a waiting job that is not in the queue, and must fit. */
void scheduler_start_request(Scheduler *scheduler, RequestId request);
/* Starts jobs from the head while they fit. Gives the one that is left there, or NO_REQUEST. */
RequestId scheduler_start_from_head(Scheduler *scheduler);

/* The size and the length that a job's booking would have. */
static inline Need scheduler_need(const Scheduler *scheduler, RequestId request)
{
    Booking wanted = scheduler_wanted(scheduler, request);
    const Vectors *vectors = scheduler->resources.vectors;
    return (Need){vectors ? vectors_cores_asked(vectors, request) : wanted.nodes,
                  wanted.until - wanted.from};
}

/* Books a job's earliest place that disturbs none; see resources_reserve for the hint, which may be
 * 0. False ends the replay. */
bool scheduler_reserve_booking(Scheduler *scheduler, Booking *reservation, Time hint);

/* For a policy that RESERVES_SEVERAL: the same, but false and with nothing booked if the start that
 * it finds is after `latest`. */
bool scheduler_reserve_by(Scheduler *scheduler, Booking *reservation, Time latest);

/* As scheduler_reserve_booking, for just what the job wants. */
static inline bool scheduler_reserve(Scheduler *scheduler, RequestId request, Time hint,
                                     Booking *reservation)
{
    *reservation = scheduler_wanted(scheduler, request);
    return scheduler_reserve_booking(scheduler, reservation, hint);
}

/* At the reservation's time, for a job that is not in the queue. */
void scheduler_start_reserved(Scheduler *scheduler, const Booking *reservation);

/* For a policy that holds a reservation for every job. Where jobs run on halves, one may be able to
 * start before its reservation, which is for idle nodes. True if it has; the reservation is then
 * gone. */
bool scheduler_start_early(Scheduler *scheduler, const Booking *reservation);

static inline bool scheduler_has_free_halves(const Scheduler *scheduler)
{
    return scheduler->resources.open_halves;
}

static inline void scheduler_cancel(Scheduler *scheduler, const Booking *reservation)
{
    resources_cancel(&scheduler->resources, reservation);
    if (reservation->request != NO_REQUEST && claims_apply(scheduler, reservation->request))
        claims_drop(scheduler, reservation->request);
    scheduler->reservations_left++;
}

/* For a policy that holds several: gives one an earlier place, if there is one. */
static inline bool scheduler_move_up(Scheduler *scheduler, Booking *reservation, Time hint)
{
    return resources_move_up(&scheduler->resources, reservation, hint);
}

/* Where scheduler_reserve would put a job, and the nodes that would be spare then. */
Shadow scheduler_earliest_start(Scheduler *scheduler, RequestId request);

/* A policy's `slack` and `obstacle`, by the reservations that stand. */
Time scheduler_slack(Scheduler *scheduler, int32_t nodes);
const char *scheduler_obstacle(Scheduler *scheduler, RequestId request);

/* Whether a job that has just started could have so many nodes in all, and then run for so long. */
bool scheduler_may_widen(Scheduler *scheduler, RequestId request, int32_t nodes, Time length);

/* A job's place in the queue's order. A higher tier goes first, whatever the ranks of an order. */
Priority scheduler_priority(Scheduler *scheduler, RequestId request);
int64_t scheduler_tier(const Scheduler *scheduler, RequestId request);

/* For a policy that minds partitions and limits itself; no other needs these. They are for jobs
 * that wait. A machine with no partitions has partition 0. The scheduler's `site`, if there is one,
 * has the cluster, the partitions' `layout` and each job's `affiliations`. */

/* Those that could ever admit the job. */
static inline PartitionSet scheduler_partitions(const Scheduler *scheduler, RequestId request)
{
    const Admission *admission = scheduler->admission;
    return admission ? admission->cohorts[admission->cohort_of[request]].partitions
                     : partition_set_of(0);
}

/* The limit that keeps it from starting in one of them now, or NULL. It takes a few comparisons. */
static inline const Cap *scheduler_limit(const Scheduler *scheduler, RequestId request,
                                         size_t partition)
{
    return scheduler->admission ? admission_limit(scheduler->admission, request, partition) : NULL;
}

/* Jobs with the same small number have the same partitions, and are at a limit together. */
static inline uint32_t scheduler_cohort(const Scheduler *scheduler, RequestId request)
{
    return scheduler->admission ? scheduler->admission->cohort_of[request] : 0;
}

/* From now on the job fits, starts and is reserved only in this one of them. NO_PARTITION gives it
 * the choice again: the earliest start, and among equals the highest tier. */
static inline void scheduler_confine(Scheduler *scheduler, RequestId request, size_t partition)
{
    if (scheduler->admission)
        scheduler->admission->tickets[request].only = (uint16_t)partition;
}

/* Where the partitions differ: no job can start on this one's nodes until the booking is given to
 * scheduler_cancel, which must be in the same pass. False when memory ran out. */
bool scheduler_withhold(Scheduler *scheduler, size_t partition, Booking *nodes);

/* Whether too few are free now of a licence that the job needs. */
static inline bool scheduler_lacks_licence(const Scheduler *scheduler, RequestId request)
{
    return scheduler->resources.vectors && resources_lack_licence(&scheduler->resources, request);
}

#endif
