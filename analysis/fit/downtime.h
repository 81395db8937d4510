/* Downtime, as a log shows it: a machine that stands idle while jobs wait. */
#ifndef FRAGSIM_ANALYSIS_FIT_DOWNTIME_H
#define FRAGSIM_ANALYSIS_FIT_DOWNTIME_H

#include "analysis/fit/recording.h"
#include "resources/events/events.h"

/* Adds each such stretch as a pause, in order of time. */
int downtime_infer(Events *events, const Recording *recording, Error *error);

#endif
