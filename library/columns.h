/* Tables in columns. Both ways they pass through CSV in memory, so that a workload meets the job
 * table's own checks and a schedule is the command's, cell for cell. */
#ifndef FRAGSIM_LIBRARY_COLUMNS_H
#define FRAGSIM_LIBRARY_COLUMNS_H

#include "include/fragsim/fragsim.h"
#include "study/replay/pair.h"

int columns_add_csv(Text *out, const FragsimColumn *columns, size_t count, size_t rows,
                    Error *error);

/* Start from {0}. */
typedef struct {
    FragsimColumn *columns;
    size_t count, rows;
    double *numbers;    /* of all columns that have them */
    const char **texts; /* the same */
    char *letters;      /* of the names and the texts */
} ScheduleColumns;

/* For a pair that has found its nodes. Call schedule_columns_free whether or not it fails. */
int schedule_columns_init(ScheduleColumns *table, const Pair *pair, ReplayInputs inputs,
                          const char *workload_name, Error *error);
void schedule_columns_free(ScheduleColumns *table);

#endif
