/* What is known of the jobs that are held, and of those that they wait for. */
#ifndef FRAGSIM_SCHED_HOLDS_H
#define FRAGSIM_SCHED_HOLDS_H

#include "sched/job_table.h"
#include "sched/timers.h"

typedef enum { STAGE_UNSUBMITTED, STAGE_HELD, STAGE_THROTTLED, STAGE_ELIGIBLE } HoldStage;

typedef struct {
    Time begin;       /* when its delay ends; once it is eligible, when it became so */
    Time met;         /* when its dependencies are met, by those that are known */
    uint32_t unknown; /* dependencies for which that time is not yet known */
    uint32_t first_successor;
    RequestId next_in_line; /* of its array */
    uint8_t stage;          /* a HoldStage */
    bool needs_any, is_throttled, has_started;
} HoldState;

typedef struct {
    RequestId request;
    DependencyKind kind;
    Time lag;
} Successor;

typedef struct {
    int32_t eligible, in_line;
    RequestId first, last; /* of those in line */
} Throttle;

typedef struct {
    const JobTable *table;
    HoldState *jobs; /* by request, and one more to end the successors; NULL if none is held */
    Successor *successors;
    Throttle *throttles; /* by array */
    Timers timers;
    bool failed; /* memory ran out */
} Eligibility;

#endif
