/* How the scheduler starts jobs on halves without a policy's knowing. All of this is for the
 * scheduler's own files, and only where it has `guests`. */
#ifndef FRAGSIM_SCHED_OFFERS_H
#define FRAGSIM_SCHED_OFFERS_H

#include "sched/guests.h"

/* Whether the job could start now as the offer stands, and disturb no reservation. For pairings. */
bool offer_fits(const Offer *offer);
/* For qsort: the order of the hosts in an offer as it is made. */
int hosts_by_stay(const void *first, const void *second);

/* In place of resources_fit_now, for a job whose booking would end then. */
bool guests_fit_now(Scheduler *scheduler, RequestId request, Time until);
/* Starts a job, on halves or compact, if it fits now. */
bool guests_try_start(Scheduler *scheduler, RequestId request);
/* Starts one whose reservation is due, which is then no longer booked. */
void guests_start_reserved(Scheduler *scheduler, const Booking *reservation);
/* The same for one of several that is not due, if the job can start now beside others. */
bool guests_start_early(Scheduler *scheduler, const Booking *reservation);

#endif
