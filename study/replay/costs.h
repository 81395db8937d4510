/* A replay's energy, and its results by partition, account and user. */
#ifndef FRAGSIM_STUDY_REPLAY_COSTS_H
#define FRAGSIM_STUDY_REPLAY_COSTS_H

#include "study/replay/replay.h"

/* For a replay that has its metrics. */
int replay_find_costs(Replay *replay, const Cluster *cluster, bool wants_breakdown, Error *error);

#endif
