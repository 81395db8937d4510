/* Replays of seeded random workloads under seeded random options. */
#ifndef FRAGSIM_TESTS_SUPPORT_CASES_H
#define FRAGSIM_TESTS_SUPPORT_CASES_H

#include "study/replay/replay.h"
#include "tests/support/testing.h"

/* Fails the test if the replay does. */
Replay replayed(ReplayInputs inputs, ReplaySettings settings, Machine machine);

/* Sets an option as a user would. */
void set_option(ReplaySettings *settings, const char *name, const char *value);

/* Any order, estimates, depth and limits that go with the policy and mode that are set. */
void vary_options(ReplaySettings *settings, Random *random);

/* The most that each is; times are in seconds. */
typedef struct {
    int32_t gap, runtime, cores, users;
} JobBounds;

/* Jobs drawn evenly within the bounds. An estimate exceeds its run time by up to `runtime`. */
Workload uniform_workload(uint64_t seed, size_t jobs, JobBounds most);

#endif
