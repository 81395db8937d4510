/* What a scheduling policy is, and what it may ask and do. */
#ifndef FRAGSIM_SIM_POLICY_H
#define FRAGSIM_SIM_POLICY_H

#include "sim/availability.h"
#include "sim/ends.h"
#include "sim/history.h"
#include "sim/queue.h"
#include "sim/usage.h"

typedef struct Site Site;

/* What keeps a job waiting, apart from a lack of free nodes. */
typedef struct {
    RequestId request; /* the job itself or the first in the queue; NO_REQUEST if none */
    Time reserved;     /* that job's reservation; TIME_NONE if no job may pass it at all */
} Hold;

/* Only the name and `pass` are needed. */
typedef struct Policy {
    const char *name;
    /* Called once at each instant when jobs wait, after all its ends and arrivals. */
    void (*pass)(Sim *sim);
    /* After a pass: for how long so many of the free nodes can be taken without moving a
     * reservation later. Without it, `idle` may give them all away. */
    Time (*leeway)(Sim *sim, int32_t nodes);
    /* After a pass, for --explain. */
    Hold (*hold)(Sim *sim, RequestId request);
    /* The same: words for what the job lacks now other than nodes, or NULL. */
    const char *(*obstacle)(Sim *sim, RequestId request);

    /* Its form for machines that are more than a count of nodes: see site/policy.h. */
    const struct Policy *on_site;

    /* The policy's own, faster form of the event loop: see sim/plain_loop.h. */
    void (*run_plain)(Sim *sim);

    /* For a policy with a state of its own, which is NULL when memory ran out: */
    void *(*create)(const Sim *sim);
    void (*destroy)(void *state);
    /* A running job no longer holds nodes up to its estimated end; with a negative count, it does
     * from now on. Starts are not reported. */
    void (*release)(Sim *sim, Time until, int32_t nodes);
    bool sets_jobs_aside; /* it takes waiting jobs out of the queue, and puts them back */
    bool has_own_queue;   /* it finds arrivals by `arrived`, and starts them by sim_start_request */
} Policy;

typedef struct {
    const Policy *policy;
    const Order *order, *backfill_order; /* NULL for arrival */
    int64_t reservations;
    Time half_life;
    bool vectors;
} Rules;

/* The whole state of a replay at one instant. */
struct Sim {
    /* For policies to read: */
    Time now;
    int32_t free_nodes;
    const Request *requests;
    Queue *queue;
    const Rules *rules;
    size_t arrived, started;
    size_t started_before, ended_now; /* before this instant; at it */
    /* For them to set: */
    void *state;
    Time wake;           /* a pass is wanted then even if nothing happens */
    const char *failure; /* ends the replay */
    /* The engine's own: */
    Schedule *schedule;
    bool is_plain; /* it runs in the policy's own loop */
    Ends ends;
    Availability *availability;
    size_t planned;         /* how many of the jobs started `availability` has been told of */
    RequestId reserved_for; /* whose earliest start `reservation` still is, or NO_REQUEST */
    Reservation reservation;
    size_t started_at_search;

    Usage *usages; /* by user, and then one for the jobs of none; NULL unless needed, as is: */
    History *histories;
    /* In a replay on a site: */
    Site *site;
    const bool *done; /* by request, since checkpoints and outages move a job's end */
    void (*amend_start)(Sim *sim, size_t turn, Request request);
};

#define CLOCK_OVERFLOW "the replay's clock would overflow: it passes the limit of 9 x 10^12 s"

/* Keeps the last reservation true as a job takes nodes, or gives them back, up to its estimated
 * end. Only a job that reaches the shadow time matters, and few move it: so most events cost no
 * search, and most short jobs never enter the plan. */
static inline void sim_amend_reservation(Sim *sim, Time until, int32_t taken)
{
    Reservation *reservation = &sim->reservation;
    reservation->lacking += taken & -(until >= reservation->shadow);
    reservation->spare -= taken & -(until > reservation->shadow);
    sim->reserved_for |= -(RequestId)((reservation->lacking <= 0) | (reservation->spare < 0));
}

/* Starts a waiting job that needs no more than the free nodes, and is not in `queue`. */
HOT_INLINE void sim_start_request(Sim *sim, RequestId request)
{
    const Request *job = &sim->requests[request];
    End end = {sim->now + job->runtime, sim->now + job->estimate, (uint32_t)sim->started++,
               job->nodes};
    sim->free_nodes -= end.nodes;
    sim->schedule->starts[request] = sim->now;
    sim->schedule->start_order[end.turn] = request;
    sim_amend_reservation(sim, end.until, end.nodes);
    if (sim->is_plain)
        ends_push(&sim->ends, end);
}

/* The same for one that is. */
HOT_INLINE void sim_start(Sim *sim, Place place)
{
    queue_remove(sim->queue, place);
    sim_start_request(sim, place.request);
}

void sim_find_earliest_start(Sim *sim, RequestId request);

/* The earliest start of a job that does not fit now, if running jobs end at their estimates. */
static inline Reservation sim_earliest_start(Sim *sim, RequestId request)
{
    if (sim->reserved_for != request)
        sim_find_earliest_start(sim, request);
    return sim->reservation;
}

/* A job's place in the queue's order. */
Standing sim_standing(Sim *sim, RequestId request);
/* A user's recent usage, for an order that is `by_user`. */
double sim_usage(Sim *sim, uint32_t user);

#endif
