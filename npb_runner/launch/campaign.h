/* The order of a calibration's launches, and when it has enough. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_CAMPAIGN_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_CAMPAIGN_H

#include "base/folders/journal.h"
#include "npb_runner/launch/launch.h"

/* For the terminal. */
typedef struct {
    void (*progress)(void *context, size_t done, size_t total);
    void (*warn)(void *context, const char *warning);
    void *context;
} Listener;

typedef struct {
    Launchpad pad;
    Listener listener;
    Journal journal;
    cJSON *runs;     /* an array of the records so far, earlier calls' too */
    size_t failures; /* of programs, in this call */
    size_t done, total;
} Campaign;

typedef int (*LaunchVisitor)(void *context, const Launch *launch, Error *error);

/* Shows each launch that is still needed, in order, with up to this many repeats. */
int campaign_foresee(const Campaign *campaign, int64_t repeats, LaunchVisitor visit, void *context,
                     Error *error);
size_t campaign_count_launches(const Campaign *campaign, int64_t repeats);
/* The time in which they are sure to end, in the worst case. */
Time campaign_longest(const Campaign *campaign);

/* Makes the launches. One that fails is recorded, warned of, and no error. */
int campaign_run(Campaign *campaign, Error *error);

#endif
