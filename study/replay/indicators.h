/* The operating indicators of a replay. */
#ifndef FRAGSIM_STUDY_REPLAY_INDICATORS_H
#define FRAGSIM_STUDY_REPLAY_INDICATORS_H

#include "analysis/indicators.h"
#include "sim/metrics/metrics.h"
#include "study/replay/settings.h"

/* What a replay leaves. */
typedef struct {
    const ReplaySettings *settings;
    const Schedule *schedule;
    const SiteRecord *record;
    const Cluster *cluster;
} Replayed;

/* Fills in the indicators, and the metrics that come from them. */
int replay_find_indicators(Indicators *indicators, Metrics *metrics, Replayed replay, Error *error);

#endif
