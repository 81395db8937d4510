/* Runs one rank under the sampler. */
#ifndef FRAGSIM_NPB_RUNNER_RANK_WATCH_H
#define FRAGSIM_NPB_RUNNER_RANK_WATCH_H

#include "base/io/json.h"
#include "npb_runner/launchers/rank_call.h"

/* Adds to the record `cpus` (all that the program was seen to be allowed on), `seconds`,
 * `cpu_seconds`, `sampler_seconds`, `metrics` and `samples`, and gives its exit code as a shell
 * would; or -1. */
int watch_rank(const RankCall *call, bool with_node, char **command, cJSON *record, Error *error);

#endif
