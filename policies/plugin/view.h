/* A decision's state, and what it shows of the jobs. */
#ifndef FRAGSIM_POLICIES_PLUGIN_VIEW_H
#define FRAGSIM_POLICIES_PLUGIN_VIEW_H

#include "include/fragsim/decision.h"
#include "policies/fragment/mode.h"

typedef struct {
    int64_t *items;
    size_t count, capacity;
} JobList;

/* What changes the future. ACT_STEP, between two decisions, is for their owner to add. */
typedef struct {
    enum { ACT_STEP, ACT_START, ACT_RESERVE, ACT_WAKE } kind;
    RequestId job;
    int64_t value; /* the nodes, or the time */
} Act;

typedef struct {
    Act *items;
    size_t count, capacity;
} Acts;

typedef enum { DECISION_CLOSED, DECISION_ONLY_LOOKS, DECISION_OPEN } DecisionPhase;

/* Start from {0}, and keep it for a whole simulation. */
struct FragsimDecision {
    /* NULL unless jobs may start wider. The simulation must then have an observer with `passed` or
     * `arriving`, which tells the queue that requests change. */
    Widening *widening;
    bool is_strict; /* after a wrong call all others fail, so that a careless loop ends */
    Acts *acts;     /* or NULL; it gets each call that succeeds */
    /* Its own: */
    Simulation *simulation;
    DecisionPhase phase;
    Error error;
    IdBuffer id;
    RequestId oldest; /* all before it have ended */
    JobList waiting, running;
    FragsimWidth *widths;
    size_t width_capacity;
    /* They stand until the next decision, for `idle` to heed. While this one is open their jobs are
     * out of the queue, but for `left_in`. */
    Bookings reservations;
    size_t earlier; /* of them, those of this instant's passes for other partitions */
    /* The last job that was reserved, or NO_REQUEST. It does not fit, so no search for one that
     * does finds it, and most decisions need never take it out. The lean loop never does, and
     * passes over it. */
    RequestId left_in;
    RequestList taken_out;
    bool *is_taken_out; /* by request; NULL until one is */
};

static inline bool decision_is_over(const FragsimDecision *decision)
{
    return !decision || decision->phase == DECISION_CLOSED ||
           (decision->is_strict && *decision->error.text);
}

FragsimJob decision_describe(const Simulation *simulation, RequestId request);

/* These give -1 with the decision's error. */
int decision_check_open(FragsimDecision *decision);
int decision_check_job(FragsimDecision *decision, int64_t job);
/* Which of a job's candidates has so many nodes, its own for 0. */
int64_t decision_choice(FragsimDecision *decision, RequestId request, int64_t nodes);
/* "job ID", and then the words. */
int decision_refuse(FragsimDecision *decision, RequestId request, const char *words);

#endif
