/* One measurement of a pair: two programs on the two halves of the same nodes, each started again
 * as it ends, until both have a run beside the other. The one on fewer nodes runs in as many copies
 * as cover the other's. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_MEETING_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_MEETING_H

#include "npb_runner/launch/launch.h"

/* A meeting is given up once even its longer program has run this often. */
enum { MOST_ROUNDS = 4 };

typedef struct {
    const Series *series[2]; /* by half */
    int64_t repeat;
} Meeting;

/* The launches that run side by side. They have no numbers yet. */
size_t meeting_lanes(const Plan *plan, const Meeting *meeting);
Launch meeting_launch(const Plan *plan, const Meeting *meeting, size_t lane);

/* Gives an array with a record of each launch that ended by itself, and counts the launches in
 * `number`. Either both programs have a good run there, or neither has and one run has failed.
 * NULL is for an interrupt or a fault of ours. */
cJSON *meeting_run(const Launchpad *pad, const Meeting *meeting, size_t *number, Error *error);

#endif
