/* What a scheduler keeps where jobs may run on halves. sched/offers.h starts them there. */
#ifndef FRAGSIM_SCHED_GUESTS_H
#define FRAGSIM_SCHED_GUESTS_H

#include "sched/halving.h"
#include "sched/state.h"

/* Waiting jobs that have the same gaps. */
typedef struct {
    uint32_t like;
    bool asks_halves;
    bool is_odd;    /* on halves they take one node fewer than twice their own */
    double stretch; /* the least among them */
} GuestClass;

typedef struct Opening Opening;

struct Guests {
    const Halving *halving;
    Halves halves;
    Host *offered;
    size_t offered_capacity;
    Allocation **licences; /* by request: what a job on halves holds beside nodes; only by vector */
    /* For sched/claims.c: */
    Opening *openings;
    size_t opening_count, opening_capacity;
    Bookings sequels;
    /* By count. The first class is of the jobs that only run compact, and the last takes all for
     * which there is no other. */
    uint8_t *class_of; /* by request */
    uint8_t *known;    /* by kind and the request's `halved`; 0 until it has had a job */
    GuestClass classes[MOST_CLASSES];
    size_t class_count;
    Gap *gaps;
    size_t gap_capacity;
};

/* NULL when memory ran out. */
Guests *guests_create(Scheduler *scheduler);
void guests_destroy(Guests *guests);

static inline uint32_t guests_kind(const Scheduler *scheduler, RequestId request)
{
    return scheduler->guests->halving->kind_of[scheduler->requests[request].job];
}

static inline bool scheduler_is_halved(const Scheduler *scheduler, RequestId request)
{
    return scheduler->guests && halves_has(&scheduler->guests->halves, request);
}

/* Copies the hosts with which a kind may share to `offered`, or with NO_KIND all of them. Those
 * that are claimed before `until` are left out. Gives their number. */
size_t guests_list_hosts(Scheduler *scheduler, uint32_t kind, Time until);

/* In place of resources_release and resources_amend, for a job that runs on halves. */
void guests_release(Scheduler *scheduler, const Booking *booking);
void guests_retime(Scheduler *scheduler, Booking *booking, Time until);

#endif
