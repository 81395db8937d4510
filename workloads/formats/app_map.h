/* Patterns that say which of a profile's apps a job follows. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_APP_MAP_H
#define FRAGSIM_WORKLOADS_FORMATS_APP_MAP_H

#include "workloads/formats/format.h"

AppMap *app_map_read(Input *input, Error *error);
void app_map_destroy(AppMap *map);

/* The app of the first rule that the job matches; if there is none, the one that it names itself.
 */
Span app_map_find(AppMap *map, const Record *record);
/* Adds a line for the rules that matched no job, if there are any. */
void app_map_add_warnings(const AppMap *map, Text *warnings);

#endif
