/* The operating indicators of a replay. */
#ifndef FRAGSIM_STUDY_REPLAY_INDICATORS_H
#define FRAGSIM_STUDY_REPLAY_INDICATORS_H

#include "study/replay/replay.h"

/* Fills in the indicators, and the metrics that come from them. */
int replay_find_indicators(Replay *replay, const Cluster *cluster, Error *error);

#endif
