#include "library/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/memory.h"
#include "base/number.h"
#include "study/replay/schedule_csv.h"

static void add_cell(Text *out, const FragsimColumn *column, size_t row)
{
    if (column->texts) {
        csv_add_text(out, column->texts[row] ? column->texts[row] : "");
        return;
    }
    double number = column->numbers[row];
    if (fabs(number) < 0x1p62 && number == (double)(int64_t)number)
        text_add_integer(out, (int64_t)number);
    else if (!isnan(number))
        text_format(out, "%.17g", number);
}

int columns_add_csv(Text *out, const FragsimColumn *columns, size_t count, size_t rows,
                    Error *error)
{
    if (!columns || !count || !rows)
        return FAIL(error, "the table has no %s", rows ? "columns" : "rows");
    if (rows > JOB_LIMIT)
        return FAIL(error, "the table has more rows than the limit of %d jobs", JOB_LIMIT);
    for (size_t i = 0; i < count; i++) {
        if (!columns[i].name || !columns[i].numbers == !columns[i].texts)
            return FAIL(error, "column %zu needs a name, and either numbers or texts", i + 1);
        csv_add_text(out, columns[i].name);
        text_add_char(out, i + 1 < count ? ',' : '\n');
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++) {
            add_cell(out, &columns[i], row);
            text_add_char(out, i + 1 < count ? ',' : '\n');
        }
    return text_check(out, error);
}

static bool holds_text(Span name, const Workload *workload)
{
    static const char *const names[] = {
        "workload_name", "allocated_resources", "app", "partition", "account", "user", "partners"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return true;
    return span_is(name, "job_id") && workload->ids.size;
}

static const char *keep_text(char **end, Span text)
{
    char *kept = *end;
    *end = mempcpy(kept, text.at, text.size);
    *(*end)++ = '\0';
    return kept;
}

/* Most cells are short whole numbers. */
static double number_of(Span cell)
{
    enum { EXACT_DIGITS = 15 };
    uint64_t whole = 0;
    size_t digits = 0;
    for (; digits < cell.size && (unsigned)(cell.at[digits] - '0') < 10; digits++)
        whole = 10 * whole + (unsigned)(cell.at[digits] - '0');
    if (digits && digits == cell.size && digits <= EXACT_DIGITS)
        return (double)whole;
    double number;
    return number_parse_real(cell, &number) == NUMBER_OK ? number : NAN;
}

/* From the reader's header. False when memory ran out. */
static bool lay_out(ScheduleColumns *table, const CsvReader *reader, const Workload *workload,
                    char **end)
{
    size_t texts = 0;
    size_t numbers = 0;
    table->count = reader->count;
    for (size_t i = 0; i < table->count; i++)
        texts += holds_text(reader->cells[i], workload);
    if (!(table->columns = calloc(table->count + 1, sizeof *table->columns)) ||
        !(table->numbers = BULK_NEW(double, (table->count - texts) * table->rows + 1)) ||
        !(table->texts = BULK_NEW(const char *, texts * table->rows + 1)))
        return false;
    for (size_t i = 0; i < table->count; i++) {
        FragsimColumn *column = &table->columns[i];
        column->name = keep_text(end, reader->cells[i]);
        if (holds_text(reader->cells[i], workload))
            column->texts = table->texts + (i - numbers) * table->rows;
        else
            column->numbers = table->numbers + numbers++ * table->rows;
    }
    return true;
}

static void take_row(ScheduleColumns *table, const CsvReader *reader, size_t row, char **end)
{
    for (size_t i = 0; i < table->count; i++) {
        const FragsimColumn *column = &table->columns[i];
        if (column->numbers)
            ((double *)column->numbers)[row] = number_of(reader->cells[i]);
        else
            ((const char **)column->texts)[row] = keep_text(end, csv_text_cell(reader, i));
    }
}

/* Each text's terminator takes no more room than the comma behind it did. */
static int take_csv(ScheduleColumns *table, const Text *csv, const Workload *workload, Error *error)
{
    Input input = {0};
    CsvReader reader = {0};
    char *end = table->letters = malloc(csv->size + 1);
    int status =
        !end ? FAIL_MEMORY(error) : input_open_text(&input, "(schedule)", text_string(csv), error);
    input.has_no_comments = true;
    if (status == 0)
        status = csv_open(&reader, &input, error);
    if (status == 0 && !lay_out(table, &reader, workload, &end))
        status = FAIL_MEMORY(error);
    for (size_t row = 0; status == 0 && row < table->rows; row++) {
        status = csv_next(&reader, error) == CSV_ROW ? 0 : -1;
        if (status == 0)
            take_row(table, &reader, row, &end);
    }
    csv_close(&reader);
    input_close(&input);
    return status;
}

int schedule_columns_init(ScheduleColumns *table, const Pair *pair, ReplayInputs inputs,
                          const char *workload_name, Error *error)
{
    Output *output = output_in_memory(error);
    table->rows = pair->replay.schedule.count;
    bool done = output && schedule_csv_write(output, pair, inputs, workload_name, error) == 0 &&
                text_check(output_text(output), error) == 0 &&
                take_csv(table, output_text(output), inputs.workload, error) == 0;
    output_destroy(output);
    return done ? 0 : -1;
}

void schedule_columns_free(ScheduleColumns *table)
{
    free(table->columns);
    bulk_free(table->numbers);
    bulk_free(table->texts);
    free(table->letters);
    *table = (ScheduleColumns){0};
}
