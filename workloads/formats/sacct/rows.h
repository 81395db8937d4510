/* Cuts sacct's output into rows and cells: delimited or of fixed width, with a header or without.
 */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_ROWS_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_ROWS_H

#include "base/io/csv.h"
#include "workloads/formats/format.h"
#include "workloads/formats/sacct/columns.h"

typedef struct {
    Input *input;
    size_t line;        /* where the current row starts */
    size_t totals_line; /* the last that starts as a spreadsheet's row of sums does */
    SacctColumns columns;
    Text delimiter;                     /* none for fixed width */
    size_t ends[MOST_SACCT_COLUMNS];    /* of fixed columns */
    Span cells[MOST_SACCT_COLUMNS + 1]; /* the last is always empty */
    Text header, joined;
    bool is_quoted; /* as the header is */
    bool has_rows;
    bool may_go_on; /* the last row ended in free text */
} SacctRows;

/* Call sacct_rows_close whether or not it fails. */
int sacct_rows_open(SacctRows *rows, Input *input, const ReadSettings *settings, Error *error);
void sacct_rows_close(SacctRows *rows);
/* The cells last until the next call. */
CsvStatus sacct_rows_next(SacctRows *rows, Error *error);

static inline Span sacct_cell(const SacctRows *rows, SacctField field)
{
    return rows->cells[rows->columns.at[field]];
}

#endif
