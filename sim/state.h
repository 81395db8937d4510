/* A replay under way. */
#ifndef FRAGSIM_SIM_STATE_H
#define FRAGSIM_SIM_STATE_H

#include "resources/nodes/node_map.h"
#include "sched/scheduler.h"
#include "sim/ends.h"
#include "sim/history.h"
#include "sim/outages/pauses.h"
#include "sim/record.h"
#include "sim/speeds.h"
#include "sim/ticker.h"

typedef struct Simulation Simulation;
typedef struct Lean Lean;

#define JOBS_LEFT_WAITING "the policy left jobs waiting on an idle machine"

enum { STEPS_A_TICK = 32 };

/* Follows a replay, as a mode or --explain does. Any function may be NULL. */
typedef struct {
    /* The requests from `first` to `arrived` are about to be submitted, and may still change. */
    void (*arriving)(void *context, Simulation *simulation, RequestId first);
    /* After each pass, and before the jobs that it started are given their ends. Also at an instant
     * when all that wait are held. */
    void (*passed)(void *context, Simulation *simulation);
    void *context;
    /* A job on halves has got a partner. It is called for each of the two, once or more. */
    void (*met)(void *context, RequestId request, RequestId partner);
} Observer;

/* Only the first two are needed. */
typedef struct {
    Schedule *schedule;
    const Rules *rules;
    const Site *site;
    SiteRecord *record; /* on a site; without it no node fails */
    bool keeps_nodes;   /* in the record */
    const Observer *observers;
    size_t observer_count;
    Ticker ticker;
    const Speeds *speeds; /* needed if the rules have a `halving` */
    /* For a trial: the scheduler to clone, and which of its jobs the first ones here are. The
     * adopted ones are among them. */
    const Scheduler *original;
    const RequestId *original_jobs;
    size_t original_count;
} SimSetup;

/* A job's stay on the machine, while it lasts. */
typedef struct {
    Time end;
    size_t attempt; /* in the record, if it has attempts */
    bool is_interrupted;
    uint8_t corrections; /* of its prediction, so far */
    Holding holding;     /* if there is a map of the nodes */
    Pace pace;           /* if it runs on halves */
} Execution;

/* What outlasts an interruption. Until a job ends, the schedule holds the work and the estimate
 * that are left. */
typedef struct {
    Time saved;      /* work, in checkpoints */
    Time held;       /* in earlier attempts */
    uint16_t futile; /* attempts in a row that saved nothing */
    bool has_started;
} JobProgress;

struct Simulation {
    /* For observers to read: */
    Schedule *schedule;
    Scheduler scheduler; /* which has the time, and any failure */
    Pauses pauses;
    size_t arrived;
    size_t started_before,
        started; /* turns in the schedule's order: before this instant, and in all */
    Lean *lean;  /* NULL unless sim/shortcut/lean.h runs it */
    /* The simulator's own: */
    SimSetup setup;
    JobTable table;
    Ends ends;             /* each End's turn is its request */
    Execution *executions; /* by seat */
    size_t execution_count;
    size_t finished;
    bool records_attempts;
    History *histories;    /* by user; NULL unless needed */
    NodeMap nodes;         /* has no pools unless it is needed */
    Pieces listed;         /* of one job, on their way to the record */
    JobProgress *progress; /* by request; NULL unless nodes can fail */
    /* Where jobs may run on halves: */
    uint32_t *seats;      /* by request, of those that do */
    RequestList partners; /* of one that ends */
};

/* Only for the scheduler of a replay. */
static inline Simulation *simulation_of(Scheduler *scheduler)
{
    return (Simulation *)(void *)((char *)scheduler - offsetof(Simulation, scheduler));
}

#endif
