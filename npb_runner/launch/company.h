/* How much of a run its partner was there for. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_COMPANY_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_COMPANY_H

#include "npb_runner/records/rank_records.h"

/* Two launches never start at one instant, so this share of a run is taken for all of it. */
#define WHOLE_SHARE 0.99

/* Where and when one launch ran. */
typedef struct {
    int32_t half, first, nodes;
    Stay *stays; /* by node, from the first */
} Presence;

/* On the run's worst node. */
typedef struct {
    double share;    /* of the run's time, in which the other half was in use */
    bool from_start; /* the partner had begun, so only its restarts are missing */
} Company;

/* `all` may hold the run itself. */
Company company_of(const Presence *run, const Presence *all, size_t count);

#endif
