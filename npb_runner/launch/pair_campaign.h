/* The order of the launches and meetings of `calibrate --pairs`. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_PAIR_CAMPAIGN_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_PAIR_CAMPAIGN_H

#include "npb_runner/launch/campaign.h"

/* What is still needed. */
typedef struct {
    size_t alone, meetings;
    Time longest; /* in which they are sure to end */
} PairWork;

PairWork pair_campaign_count(const Campaign *campaign);
/* Shows those launches in order, without the restarts. */
int pair_campaign_foresee(const Campaign *campaign, LaunchVisitor visit, void *context,
                          Error *error);
/* Makes them. One that fails is recorded, warned of, and no error. */
int pair_campaign_run(Campaign *campaign, Error *error);

#endif
