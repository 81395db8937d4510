#include "profiles/pair_rows.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/nodes.h"
#include "profiles/cells.h"

enum { FORMAT_VERSION = 1, ROW_LIMIT = 1000000 };

/* The partner's three columns lie as the program's own do. */
enum {
    APP,
    CLASS,
    RANKS,
    PARTNER,
    PARTNER_CLASS,
    PARTNER_RANKS,
    CORES_PER_NODE,
    COMPACT,
    SHARED,
    EMULATED,
    VERSION,
    COLUMN_COUNT
};

static const CsvColumn columns[COLUMN_COUNT] = {
    {"app", .need = CSV_REQUIRED},
    {"class", .need = CSV_GUARDED},
    {"ranks", .need = CSV_REQUIRED},
    {"partner", .need = CSV_REQUIRED},
    {"partner_class", .need = CSV_GUARDED},
    {"partner_ranks", .need = CSV_REQUIRED},
    {"cores_per_node", .need = CSV_REQUIRED},
    {"seconds_compact", .need = CSV_REQUIRED},
    {"seconds_shared", .need = CSV_REQUIRED},
    {"emulated", .need = CSV_OPTIONAL},
    {"format_version", .need = CSV_OPTIONAL},
};

typedef struct {
    PairRows *rows;
    CsvReader csv;
    CsvNumbers numbers;
    size_t at[COLUMN_COUNT];
} RowReader;

void pair_rows_free(PairRows *rows)
{
    free(rows->rows);
    names_free(&rows->apps);
    names_free(&rows->classes);
    *rows = (PairRows){0};
}

int pair_rows_name(PairRows *rows, PairSide *side, Span app, Span class, Error *error)
{
    uint32_t app_number = names_add(&rows->apps, app);
    uint32_t class_number = names_add(&rows->classes, class);
    if (app_number == NAME_NONE || class_number == NAME_NONE)
        return FAIL_MEMORY(error);
    side->app = rows->apps.spellings[app_number];
    side->class = rows->classes.spellings[class_number];
    return 0;
}

int pair_rows_add(PairRows *rows, const PairRow *row, Error *error)
{
    if (rows->count == ROW_LIMIT)
        return FAIL(error, "a pair table may have at most %d rows", ROW_LIMIT);
    if (!ARRAY_RESERVE(rows->rows, rows->capacity, rows->count + 1))
        return FAIL_MEMORY(error);
    rows->rows[rows->count++] = *row;
    return 0;
}

static Span text_in(const RowReader *reader, size_t column)
{
    return csv_text_cell(&reader->csv, reader->at[column]);
}

static int read_count(RowReader *reader, size_t column, int32_t limit, int32_t *count, Error *error)
{
    return cell_read_count(&reader->numbers, reader->at[column], columns[column].name, limit, count,
                           error);
}

static int read_time(RowReader *reader, size_t column, Time *time, Error *error)
{
    return cell_read_time(&reader->numbers, reader->at[column], columns[column].name, time, error);
}

/* `first` is APP or PARTNER. */
static int read_side(RowReader *reader, size_t first, PairSide *side, Error *error)
{
    if (!text_in(reader, first).size)
        return FAIL(error, "%s is empty; expected a program's name", columns[first].name);
    if (pair_rows_name(reader->rows, side, text_in(reader, first), text_in(reader, first + CLASS),
                       error) < 0)
        return -1;
    return read_count(reader, first + RANKS, CORE_LIMIT, &side->ranks, error);
}

static int check_version(RowReader *reader, Error *error)
{
    int32_t version = FORMAT_VERSION;
    if (text_in(reader, VERSION).size &&
        read_count(reader, VERSION, INT32_MAX, &version, error) < 0)
        return -1;
    if (version > FORMAT_VERSION)
        return FAIL(error, "format_version is %d, but this fragsim reads up to %d; upgrade it",
                    version, FORMAT_VERSION);
    return 0;
}

static int parse_row(RowReader *reader, PairRow *row, Error *error)
{
    if (check_version(reader, error) < 0 || read_side(reader, APP, &row->own, error) < 0 ||
        read_count(reader, CORES_PER_NODE, CORES_PER_NODE_LIMIT, &row->cores_per_node, error) < 0 ||
        read_time(reader, COMPACT, &row->compact, error) < 0 ||
        csv_flag(&reader->numbers, reader->at[EMULATED], columns[EMULATED].name, &row->emulated,
                 error) < 0)
        return -1;
    if (row->cores_per_node < 2)
        return FAIL(error, "cores_per_node is 1; a node needs 2 cores or more to have halves");
    if (!text_in(reader, PARTNER).size && !text_in(reader, SHARED).size)
        return pair_rows_name(reader->rows, &row->partner, span_of(""), span_of(""), error);
    return read_side(reader, PARTNER, &row->partner, error) < 0
               ? -1
               : read_time(reader, SHARED, &row->shared, error);
}

static int read_rows(RowReader *reader, Error *error)
{
    CsvStatus status;
    if ((reader->at[CLASS] == CSV_ABSENT) != (reader->at[PARTNER_CLASS] == CSV_ABSENT))
        return FAIL_IN_ROW(error, &reader->csv,
                           "the header has only one of class and partner_class; give both or "
                           "neither");
    while ((status = csv_next(&reader->csv, error)) == CSV_ROW) {
        PairRow row = {.line = reader->csv.line};
        if (parse_row(reader, &row, error) < 0 || pair_rows_add(reader->rows, &row, error) < 0) {
            error_prepend(error, reader->csv.input->name, row.line);
            return csv_hint_at_totals(&reader->csv, error);
        }
    }
    if (status != CSV_END || csv_numbers_check(&reader->numbers, error) < 0)
        return -1;
    return reader->rows->count ? 0 : FAIL_IN_ROW(error, &reader->csv, "the pair table has no rows");
}

int pair_rows_read_csv(PairRows *rows, Input *input, Error *error)
{
    RowReader reader = {.rows = rows, .numbers.reader = &reader.csv};
    int status = csv_open_columns(&reader.csv, input, columns, COLUMN_COUNT, reader.at, error) < 0
                     ? -1
                     : read_rows(&reader, error);
    csv_close(&reader.csv);
    return status;
}

void pair_csv_add_header(Text *out)
{
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        text_format(out, "%s%c", columns[column].name, column + 1 < COLUMN_COUNT ? ',' : '\n');
}

static void add_side(Text *out, const PairSide *side)
{
    csv_add_text(out, side->app);
    text_add_char(out, ',');
    csv_add_text(out, side->class);
    text_add_char(out, ',');
    if (*side->app)
        text_add_integer(out, side->ranks);
    text_add_char(out, ',');
}

void pair_csv_add_row(Text *out, const PairRow *row)
{
    add_side(out, &row->own);
    add_side(out, &row->partner);
    text_format(out, "%d,", row->cores_per_node);
    text_add_time(out, row->compact);
    text_add_char(out, ',');
    if (*row->partner.app)
        text_add_time(out, row->shared);
    text_format(out, ",%d,%d\n", row->emulated, FORMAT_VERSION);
}
