/* A folder that `fit` wrote, as a workload. */
#ifndef FRAGSIM_STUDY_REPLAY_FITTED_H
#define FRAGSIM_STUDY_REPLAY_FITTED_H

#include "base/os/path.h"

#define FITTED_WORKLOAD "workload.csv"
#define FITTED_SITE "site.yaml"
#define FITTED_EVENTS "events.csv"
#define FITTED_OPTIONS "options.yaml"

#endif
