/* Patterns that say which of a profile's apps a job follows. */
#ifndef FRAGSIM_PROFILES_APP_MAP_H
#define FRAGSIM_PROFILES_APP_MAP_H

#include "base/io/input.h"

typedef struct AppMap AppMap;

/* What the rules see of a job. A text that it lacks is empty. */
typedef struct {
    Span app, name, user, account, executable, partition;
    bool has_unix_names; /* so that letter case counts in the user's */
} MappedJob;

/* A row of the map. An empty pattern matches every job. */
typedef struct {
    const char *app, *name, *user, *account, *executable, *partition, *script;
    size_t line;
} AppRule;

AppMap *app_map_read(Input *input, Error *error);
void app_map_destroy(AppMap *map);

size_t app_map_count(const AppMap *map);
AppRule app_map_rule(const AppMap *map, size_t index);

/* The app of the first rule that the job matches; if there is none, the one that it names itself.
 */
Span app_map_find(AppMap *map, const MappedJob *job);
/* The threads a rank that the last job's rule states, or 0. */
int32_t app_map_threads(const AppMap *map);
/* Adds a line for a column that was passed over. */
void app_map_add_reading_warnings(const AppMap *map, Text *warnings);
/* Adds that, and lines for the rules that matched no job, if there are any. */
void app_map_add_warnings(const AppMap *map, Text *warnings);

#endif
