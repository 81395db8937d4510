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

/* For a campaign with another order: */

/* What fails this often in a row will not do better, and costs node-hours. */
enum { FAILURES_TO_GIVE_UP = 2 };

/* Starts to show the progress of this many steps. */
void campaign_begin(Campaign *campaign, size_t total);
size_t campaign_last_number(const Campaign *campaign);
bool campaign_has_timed(const Campaign *campaign, const RunKey *key, int64_t repeat);
/* So that a drift of the machine favours nothing. Each position gives an order of its own. */
void campaign_shuffle(const Campaign *campaign, uint64_t position, size_t *order, size_t count);
/* Records a run and those that follow it in its array, as one step. Gives 1 if one has failed. */
int campaign_record(Campaign *campaign, const cJSON *first, Error *error);
/* Makes a launch and records it; a LaunchVisitor whose context is the campaign. */
int campaign_launch(void *context, const Launch *launch, Error *error);

#endif
