/* The columns of a job table: their headings here and in public traces, and --column-map. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_TABLE_COLUMNS_H
#define FRAGSIM_WORKLOADS_FORMATS_TABLE_COLUMNS_H

#include "base/io/csv.h"
#include "base/options/option.h"
#include "workloads/workload.h"

/* The JOB_TAG_COUNT columns from FIRST_TAG on are in the order of Tag. */
enum {
    ID,
    SUBMIT,
    CORES,
    RUNTIME,
    ESTIMATE,
    APP,
    FRAGMENT,
    WAIT,
    NODES,
    GPUS,
    MEMORY,
    MPI_FRACTION,
    IO_FRACTION,
    FIRST_TAG,
    ELIGIBLE = FIRST_TAG + JOB_TAG_COUNT,
    AFTER,
    ARRAY,
    THROTTLE,
    THREADS,
    RANKS,
    WRITTEN_COLUMNS,
    START = WRITTEN_COLUMNS,
    END,
    UNIX_NAMES, /* written only if letter case alone tells two names apart */
    STATE,      /* written only on request */
    COLUMN_COUNT
};

/* The two values of `state` that count. */
#define STATE_OF_TIMEOUT "TIMEOUT"
#define STATE_WITHOUT_LIMIT "UNLIMITED"

extern const CsvColumn table_columns[COLUMN_COUNT];

/* The columns as the user's map changes them. It points into the map's texts. */
typedef struct {
    CsvColumn columns[COLUMN_COUNT];
    Time units[COLUMN_COUNT]; /* of a bare number; 0 unless the map gives one */
} ColumnMap;

/* From lists of NAME=HEADING[:UNIT]. */
int column_map_parse(ColumnMap *map, const StringList *lists, Error *error);

#endif
