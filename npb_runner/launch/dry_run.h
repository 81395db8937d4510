#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_DRY_RUN_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_DRY_RUN_H

#include "npb_runner/launch/campaign.h"

/* Adds each launch and the node-hours at most: to the JSON object, or if that is NULL, to the text.
 */
int dry_run_describe(const Campaign *campaign, Time longest, Text *out, cJSON *json, Error *error);

#endif
