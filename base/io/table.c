#include "base/io/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/memory.h"
#include "base/number.h"

/* Line 0 is the header. */
static int store_line(Table *table, const CsvReader *reader, size_t line, Error *error)
{
    if (!ARRAY_RESERVE(table->starts, table->capacity, (line + 1) * table->columns))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < table->columns; i++) {
        table->starts[line * table->columns + i] = table->cells.size;
        text_add_span(&table->cells, csv_text_cell(reader, i));
        text_add_char(&table->cells, '\0');
    }
    table->rows = line;
    return text_check(&table->cells, error);
}

static int store_all(Table *table, CsvReader *reader, Error *error)
{
    table->columns = reader->width;
    CsvStatus status = CSV_ROW;
    for (size_t line = 0; status == CSV_ROW; line++) {
        if (store_line(table, reader, line, error) < 0)
            return -1;
        status = csv_next(reader, error);
    }
    return status == CSV_END ? 0 : -1;
}

static int read_and_close(Table *table, Input *input, Error *error)
{
    CsvReader reader;
    table->path = strdup(input->name);
    int status = csv_open(&reader, input, error) < 0 ? -1 : store_all(table, &reader, error);
    csv_close(&reader);
    input_close(input);
    return table->path ? status : FAIL_MEMORY(error);
}

int table_read(Table *table, const char *path, Error *error)
{
    Input input;
    *table = (Table){0};
    return input_open(&input, path, error) < 0 ? -1 : read_and_close(table, &input, error);
}

int table_parse(Table *table, const char *name, const Text *csv, Error *error)
{
    Input input;
    *table = (Table){0};
    if (text_check(csv, error) < 0 || input_open_text(&input, name, text_string(csv), error) < 0)
        return -1;
    return read_and_close(table, &input, error);
}

void table_free(Table *table)
{
    free(table->path);
    free(table->starts);
    text_free(&table->cells);
    *table = (Table){0};
}

const char *table_column_name(const Table *table, size_t column)
{
    return table->cells.data + table->starts[column];
}

static size_t position_of(const Table *table, const char *column)
{
    for (size_t i = 0; i < table->columns; i++)
        if (strcmp(table_column_name(table, i), column) == 0)
            return i;
    return CSV_ABSENT;
}

static int require_columns(const Table *table, const char *const *columns, Error *error)
{
    for (; *columns; columns++)
        if (position_of(table, *columns) == CSV_ABSENT)
            return FAIL_AT(error, table->path, 1, "the header has no column '%s'", *columns);
    return 0;
}

int table_require_numbers(const Table *table, const char *const *columns, Error *error)
{
    if (require_columns(table, columns, error) < 0)
        return -1;
    for (; *columns; columns++)
        for (size_t row = 0; row < table->rows; row++) {
            Span cell = span_of(table_text(table, row, *columns));
            if (cell.size && isnan(table_number(table, row, *columns)))
                return FAIL_AT(error, table->path, row + 2, "%s is '%s'; expected a number",
                               *columns, span_excerpt(cell).text);
        }
    return 0;
}

const char *table_text(const Table *table, size_t row, const char *column)
{
    size_t position = position_of(table, column);
    if (position == CSV_ABSENT)
        return "";
    return table->cells.data + table->starts[(row + 1) * table->columns + position];
}

double table_number(const Table *table, size_t row, const char *column)
{
    double value;
    Span cell = span_of(table_text(table, row, column));
    return number_parse_real(cell, &value) == NUMBER_OK ? value : NAN;
}

bool table_is(const Table *table, size_t row, const char *column, const char *text)
{
    return strcmp(table_text(table, row, column), text) == 0;
}

bool table_varies(const Table *table, const char *column)
{
    for (size_t row = 1; row < table->rows; row++)
        if (!table_is(table, row, column, table_text(table, 0, column)))
            return true;
    return false;
}

size_t table_find(const Table *table, const char *column, const char *text)
{
    size_t row = 0;
    while (row < table->rows && !table_is(table, row, column, text))
        row++;
    return row;
}
