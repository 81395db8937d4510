/* What a fragmentation mode is, and what it may ask and do. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_MODE_H
#define FRAGSIM_POLICIES_FRAGMENT_MODE_H

#include "base/formula.h"
#include "base/text.h"
#include "policies/fragment/truth.h"
#include "sim/state.h"
#include "workloads/assignment.h"
#include "workloads/job_cases.h"

typedef enum { OBJECTIVE_AUTO, OBJECTIVE_MAKESPAN, OBJECTIVE_TURNAROUND } Objective;

typedef enum { LIMIT_SCALED, LIMIT_KEPT } LimitRule;

typedef enum { PAIRING_ADAPTIVE, PAIRING_FIRST } PairingRule;

typedef struct {
    WidthRule rule;
    Objective objective; /* never OBJECTIVE_AUTO */
    LimitRule limit_rule;
    Truth truth; /* for widening_realise alone: modes choose by the believed profile */
    PairingRule pairing;
    double max_slowdown;          /* 0.1 for 10% */
    const Formula *width_formula; /* or NULL */
} ModeSettings;

/* Jobs that agree in this have the same widths. */
typedef struct {
    uint32_t app;
    Ranks ranks;
    int32_t cores, most_nodes; /* the second as the job's partitions and limits have it */
    bool shares;               /* unwidened, it may run on shared nodes */
} WidthsKey;

typedef struct {
    WidthsKey key;
    Candidates *candidates;
    double *true_speedups; /* beside its widths */
    Width cheapest;        /* in true node time */
} KnownWidths;

typedef struct Mode Mode;

/* A mode at work on one replay. Set the first group, and the rest to zero. */
typedef struct {
    Schedule *schedule;
    const Rules *rules;
    const Site *site; /* or NULL */
    const Assignment *assignment;
    ModeSettings settings;
    RequestId explained;    /* or NO_REQUEST */
    Text *why;              /* for a sentence on that job's width */
    const PairTable *pairs; /* or NULL */
    const Mode *mode;

    WidthRule final_rule; /* a mode that learns one sets it */
    /* One that puts jobs on halves sets these: */
    const Halving *halving;
    const Speeds *speeds;
    Ranges *ranges;     /* for one that gives jobs ranges to set */
    void *state;        /* the mode's own */
    KnownWidths *known; /* by key, with open addressing */
    size_t known_count, slot_count;
} Widening;

/* The options that have a meaning for a mode, beside those that all but `off` share. */
typedef enum {
    TAKES_OBJECTIVE = 1,
    TAKES_WIDTH = 2,
    TAKES_MIN_EFFICIENCY = 4,
    TAKES_PAIRING = 8,
    KEEPS_LIMIT = 16 /* whatever the limit rule says */
} ModeOptions;

/* All but the name may be NULL. An Observer's functions get the Widening. */
struct Mode {
    const char *name;
    int (*prepare)(Widening *widening, Error *error);
    void (*arriving)(void *widening, Simulation *simulation, RequestId first);
    void (*passed)(void *widening, Simulation *simulation);
    void (*destroy)(void *state);
    unsigned options; /* ModeOptions */
    void (*met)(void *widening, RequestId request, RequestId partner);
    const Mode *by_formula; /* takes its place when a formula chooses the widths */
};

/* Works out every job's widths, and the schedule's areas. Call widening_free whether or not it
 * fails. */
int widening_init(Widening *widening, Error *error);
void widening_free(Widening *widening);

/* By the rule, and by the job's partitions and limits. */
int32_t widening_most_nodes(const Widening *widening, RequestId request);
/* NULL if the job may not be fragmented. */
const Candidates *widening_candidates(const Widening *widening, RequestId request);

/* The time limit, by the limit rule, of a job that is believed to speed up as `width` says. */
Time widening_limit(const Widening *widening, Time base_limit, Width width);

/* A job at N, moved to one of its candidate widths, as a site believes that it will run. */
SimJob job_at_choice(SimJob base, const Candidates *candidates, size_t choice);
/* The same as it really runs, for the schedule; a mode must not learn from it. A job that outruns
 * its limit is booked for its whole run time. */
SimJob widening_realise(Widening *widening, RequestId request, SimJob base, size_t choice);
/* The same on any nodes within its curve, whether or not they make it faster. */
SimJob widening_realise_on(Widening *widening, RequestId request, SimJob base, int32_t nodes);

/* What a site saw of a job, without the time of its checkpoints and of the work that it lost. */
typedef struct {
    Time ran; /* no longer than its limit */
    Time limit;
    bool was_killed;
} SeenRun;

/* Only for a request that has ended, widened or not. */
SeenRun widening_seen(const Widening *widening, RequestId request);

/* It has no use for widths, and leaves the areas to its `prepare`. */
static inline bool mode_halves(const Mode *mode)
{
    return mode->options & TAKES_PAIRING;
}

static inline bool mode_widens(const Mode *mode)
{
    return mode->prepare || mode->arriving || mode->passed;
}

#endif
