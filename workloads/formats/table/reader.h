/* A job table on its way in: job_table.c reads its rows, and times.c their times. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_TABLE_READER_H
#define FRAGSIM_WORKLOADS_FORMATS_TABLE_READER_H

#include "base/io/csv_number.h"
#include "workloads/formats/format.h"
#include "workloads/formats/table/columns.h"

/* Counts of rows, which show at the end whether a column was understood. */
typedef struct {
    size_t rows;
    size_t day_numbers;           /* whose submit may be a spreadsheet's date */
    size_t bare_limits;           /* whose estimate is a number with no unit */
    size_t in_minutes, past_even; /* of those, far past it in seconds; past it in minutes too */
    size_t waited, with_wait; /* that waited and have an end; whose run time includes the wait */
    size_t unread_start;      /* the first line whose start was passed over, or 0 */
    size_t unread_threads, threads_line; /* that were passed over, and the first of them */
} TableDoubts;

typedef struct {
    const Reading *reading;
    ColumnMap map;
    CsvReader csv;
    CsvNumbers numbers;
    size_t at[COLUMN_COUNT];
    Excerpt headings[COLUMN_COUNT];
    bool has_sizes;
    TableDoubts doubts;
    Wide cores, runtime; /* summed over the rows read */
} TableReader;

static inline bool has_column(const TableReader *reader, size_t column)
{
    return reader->at[column] != CSV_ABSENT;
}

/* A cell as csv_number gives it; empty if the value is missing. */
Span row_number(TableReader *reader, size_t column);

/* Whether a cell is one of the ways to write that there is no value. */
bool table_means_nothing(Span text);

#endif
