/* CSV with a header row. The reader takes commas, semicolons, tabs or bars, a `sep=` line, quoted
 * cells and empty rows, and drops the blanks around a cell. csv_number.h reads its numbers. */
#ifndef FRAGSIM_BASE_IO_CSV_H
#define FRAGSIM_BASE_IO_CSV_H

#include "base/io/input.h"
#include "base/text.h"

typedef struct {
    Input *input;
    size_t line; /* where the current row starts */
    Span *cells;
    size_t count, capacity;
    size_t width;        /* cells in the header */
    size_t padded_width; /* with the empty ones at its end, if every row so far had them too */
    bool has_rows;
    char delimiter;
    char stated_delimiter; /* by a `sep=` line, or 0 */
    Text unquoted;         /* backs the cells of a row with quotes */
} CsvReader;

typedef enum {
    CSV_FAILED = -1, /* the file cannot be read further */
    CSV_END,
    CSV_ROW,
    CSV_BAD_ROW /* the error says why; the next row may be sound */
} CsvStatus;

/* Reads the header into `cells`. Call csv_close whether or not it fails. */
int csv_open(CsvReader *reader, Input *input, Error *error);
/* Takes the next row that is not empty for the header. */
int csv_read_header(CsvReader *reader, Error *error);
void csv_close(CsvReader *reader);
/* Reads the next row that is not empty; it has at least `width` cells. */
CsvStatus csv_next(CsvReader *reader, Error *error);

typedef enum {
    CSV_REQUIRED,
    CSV_OPTIONAL,
    CSV_SPARE,  /* optional, and passed over if it has a unit that is not converted */
    CSV_GUARDED /* optional, but a near miss of its name is an error, not a column to ignore */
} CsvNeed;

typedef struct {
    const char *name;
    CsvNeed need;
    /* A list with commas, the best first, or NULL. They come after `name`, unless that is among
     * them. */
    const char *other_names;
    const char *stand_in; /* the name of a column that will do in place of this required one */
    Span heading; /* if the user named one: then no other is taken, and none if it is empty */
} CsvColumn;

#define CSV_ABSENT SIZE_MAX

/* In place of csv_open: passes over the lines above the header, and finds each column's position,
 * whatever its letter case, blanks, hyphens and underscores. There may be up to 64 columns. */
int csv_open_columns(CsvReader *reader, Input *input, const CsvColumn *columns, size_t count,
                     size_t *positions, Error *error);

/* The line of a text that is most like the header. */
typedef struct {
    const char *at; /* NULL if none is */
    int score;      /* the columns that it names */
    bool is_complete;
    char stated_delimiter;
} CsvHeader;

CsvHeader csv_find_header(Span start, const CsvColumn *columns, size_t count);
/* Whether two headings are the same but for what people vary, and their units. */
bool csv_same_heading(Span first, Span second);
/* From Excel's `sep=;`; 0 for another line. */
char csv_stated_delimiter(Span line);
/* The stated delimiter, unless that is 0; else the commonest outside quotes. */
char csv_delimiter_of(Span header, char stated);
/* As span_trim, and it drops non-breaking and zero-width spaces too. */
Span csv_trim(Span cell);

/* A cell of the current row; empty for CSV_ABSENT. */
Span csv_cell(const CsvReader *reader, size_t position);
/* The same for a cell of text, without the guard that csv_add_text may put before it. */
Span csv_text_cell(const CsvReader *reader, size_t position);

/* Whether a cell is what spreadsheets call their row of sums. */
bool csv_is_called_total(Span cell);
#define CSV_TOTALS_HINT "; if this row sums the rows above it, delete it"
/* For a row that was refused: adds that hint if its first cell in use has such a name. Gives -1. */
int csv_hint_at_totals(const CsvReader *reader, Error *error);

#define FAIL_IN_ROW(error, reader, ...) \
    FAIL_AT(error, (reader)->input->name, (reader)->line, __VA_ARGS__)

/* Writes a cell of text: quoted if need be, and behind a ' if a spreadsheet would run it or our
 * reader would trim it. */
void csv_add_text(Text *out, const char *cell);

#endif
