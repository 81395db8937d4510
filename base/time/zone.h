/* A time zone, for times that a log wrote by the clock on the wall. */
#ifndef FRAGSIM_BASE_TIME_ZONE_H
#define FRAGSIM_BASE_TIME_ZONE_H

#include "base/error.h"

typedef struct Zone Zone;

/* From a name such as Europe/Berlin, `UTC`, or an offset such as +02:00. */
Zone *zone_create(const char *name, Error *error);
void zone_destroy(Zone *zone);

/* A wall-clock time as an instant; a NULL zone is UTC. In the hour that autumn repeats, it takes
 * the first reading that is not before `earliest`. */
Time zone_instant(const Zone *zone, Time wall, Time earliest);

#endif
