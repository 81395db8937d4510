/* Reading a file of events. */
#ifndef FRAGSIM_RESOURCES_EVENTS_READ_H
#define FRAGSIM_RESOURCES_EVENTS_READ_H

#include "resources/events/events.h"

/* Reads our table, or the output of `sacctmgr show event`. An event that has not ended lasts until
 * `last`, or the file's latest time. Call events_free whether or not it fails. */
int events_read(Events *events, const char *path, LogClock clock, Time last, Error *error);

#endif
