/* Reads the output of `sacctmgr show event`: a row for each state that a node was in. */
#ifndef FRAGSIM_RESOURCES_EVENTS_SACCTMGR_H
#define FRAGSIM_RESOURCES_EVENTS_SACCTMGR_H

#include "resources/events/events.h"

bool is_sacctmgr_output(Span start);
int events_read_sacctmgr(Events *events, Input *input, LogClock clock, Error *error);

#endif
