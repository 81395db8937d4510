/* A table of runs: CSV with a row for each job. `name`, `np` and `files` are fragsim's; every other
 * column is a macro. */
#ifndef FRAGSIM_JOBS_CLIENT_RUN_TABLE_H
#define FRAGSIM_JOBS_CLIENT_RUN_TABLE_H

#include "base/io/json.h"

enum { RUN_TABLE_LIMIT = 100000 };

/* Adds an object for each row to an array: its name (by default the table's, a dash and the row's
 * number), np (by default that given, unless that is 0), parameters (JSON as text), files (an array
 * of paths as seen from here) and line. It may add a line of warning. */
int run_table_read(cJSON *rows, const char *path, const char *table, int64_t np, Text *warnings,
                   Error *error);

#endif
