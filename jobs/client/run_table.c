#include "jobs/client/run_table.h"

#include <string.h>

#include "base/io/csv_number.h"
#include "base/names.h"
#include "base/number.h"
#include "jobs/classes/macros.h"
#include "jobs/home.h"

enum { NAME, NP, FILES, OWN_COLUMNS };

static const CsvColumn own_columns[OWN_COLUMNS] = {
    {"name", .need = CSV_OPTIONAL}, {"np", .need = CSV_OPTIONAL}, {"files", .need = CSV_OPTIONAL}};

typedef struct {
    const char *path, *table;
    int64_t np;
    Text *warnings; /* NULL once it has had one */
    CsvReader csv;
    CsvNumbers numbers;
    size_t at[OWN_COLUMNS];
    Words columns; /* "" for those that are no parameter */
    Names names;
} Reader;

static int read_header(Reader *reader, Error *error)
{
    Macros macros;
    macros_init(&macros);
    if (reader->at[NP] == CSV_ABSENT && !reader->np)
        return FAIL_IN_ROW(error, &reader->csv,
                           "the header has no column np; add one, or give --np");
    for (size_t i = 0; i < reader->csv.width; i++) {
        bool is_own = i == reader->at[NAME] || i == reader->at[NP] || i == reader->at[FILES];
        Span name = is_own ? span_of("") : csv_text_cell(&reader->csv, i);
        words_format(&reader->columns, "%.*s", (int)name.size, name.at);
        if (words_check(&reader->columns, error) < 0)
            return -1;
        if (name.size && macros_add_parameter(&macros, reader->columns.items[i], error) < 0)
            return FAIL_HERE(error, reader->csv.input->name, reader->csv.line);
    }
    return 0;
}

static cJSON *string_of(Span text)
{
    Text copy = {0};
    text_add_span(&copy, text);
    return json_from_text(&copy, false);
}

static int add_name(Reader *reader, cJSON *row, Error *error)
{
    Text name = {0};
    size_t before = reader->names.count;
    text_add_span(&name, csv_text_cell(&reader->csv, reader->at[NAME]));
    if (!name.size)
        text_format(&name, "%s-%zu", reader->table, before + 1);
    int status = check_job_name("the name", text_string(&name), error);
    uint32_t number = status < 0 ? 0 : names_add(&reader->names, text_span(&name));
    if (status == 0 && number < before)
        status = FAIL(error, "an earlier row has the name '%s' too; give each its own",
                      span_excerpt(text_span(&name)).text);
    return !json_put(row, "name", json_from_text(&name, false)) || number == NAME_NONE
               ? FAIL_MEMORY(error)
               : status;
}

static int add_np(Reader *reader, cJSON *row, Error *error)
{
    int64_t np = reader->np;
    Span text = csv_number(&reader->numbers, reader->at[NP], "np");
    if ((text.size && number_parse_integer(text, &np) != NUMBER_OK) || np < 1 || np > CORE_LIMIT)
        return FAIL(error, "np is '%s'; expected a whole number from 1 to %d",
                    span_excerpt(csv_cell(&reader->csv, reader->at[NP])).text, CORE_LIMIT);
    return json_put_real(row, "np", (double)np) ? 0 : FAIL_MEMORY(error);
}

static int add_files(const Reader *reader, cJSON *row, Error *error)
{
    cJSON *files = cJSON_AddArrayToObject(row, "files");
    for (Span rest = csv_text_cell(&reader->csv, reader->at[FILES]); rest.size;) {
        Span name = span_trim(span_take_until(&rest, '|'));
        Path given;
        Path path;
        if (path_format(&given, error, "%.*s", (int)name.size, name.at) < 0 ||
            path_beside(&path, reader->path, given.text, error) < 0)
            return -1;
        if (name.size && !json_put(files, NULL, cJSON_CreateString(path.text)))
            return FAIL_MEMORY(error);
    }
    return 0;
}

static bool has_decimal_comma(Span value)
{
    Span whole = span_take_until(&value, ',');
    int64_t unused;
    return value.size && is_digit(*value.at) && number_parse_integer(whole, &unused) == NUMBER_OK &&
           number_parse_integer(value, &unused) == NUMBER_OK;
}

/* Most programs would read either as some number, and say nothing. */
static void doubt(Reader *reader, const char *name, Span value)
{
    bool is_error = span_is(value, "#N/A") ||
                    (value.size && *value.at == '#' && strchr("!?", value.at[value.size - 1]));
    if (!reader->warnings || !(is_error || has_decimal_comma(value)))
        return;
    text_format(reader->warnings,
                "%s:%zu: %s is '%s', and reaches the program just so; is that %s?\n",
                reader->csv.input->name, reader->csv.line, name, span_excerpt(value).text,
                is_error ? "a spreadsheet's error" : "a decimal comma");
    reader->warnings = NULL;
}

/* A value reaches the program as it was typed, so it is never read as a number. */
static int add_parameters(Reader *reader, cJSON *row, Error *error)
{
    cJSON *parameters = cJSON_CreateObject();
    Text text = {0};
    int status = 0;
    for (size_t i = 0; status == 0 && i < reader->columns.count; i++) {
        const char *name = reader->columns.items[i];
        Span value = csv_text_cell(&reader->csv, i);
        for (Span rest = value; *name && status == 0 && rest.size;
             rest = span_after(rest, span_character_size(rest)))
            if (!span_character_size(rest))
                status = FAIL(error, "%s is '%s'; expected printable text on one line, in UTF-8",
                              name, span_excerpt(value).text);
        if (*name && status == 0)
            doubt(reader, name, value);
        if (*name && !json_put(parameters, name, string_of(value)))
            status = FAIL_MEMORY(error);
    }
    json_add_line(&text, parameters);
    cJSON_Delete(parameters);
    Span line = {text_string(&text), text.size - (text.size > 0)};
    if (text.failed || !json_put(row, "parameters", string_of(line)))
        status = FAIL_MEMORY(error);
    text_free(&text);
    return status;
}

static int add_row(Reader *reader, cJSON *rows, Error *error)
{
    cJSON *row = cJSON_CreateObject();
    if (!json_put(rows, NULL, row) || !json_put_real(row, "line", (double)reader->csv.line))
        return FAIL_MEMORY(error);
    if (reader->names.count == RUN_TABLE_LIMIT)
        return FAIL(error, "the table has more than the limit of %d rows", RUN_TABLE_LIMIT);
    if (add_name(reader, row, error) < 0 || add_np(reader, row, error) < 0 ||
        add_files(reader, row, error) < 0)
        return -1;
    return add_parameters(reader, row, error);
}

static int check_last(const Reader *reader, const cJSON *rows, Error *error)
{
    const cJSON *last = cJSON_GetArrayItem(rows, cJSON_GetArraySize(rows) - 1);
    const char *name = json_text(last, "name");
    if (!last)
        return FAIL_AT(error, reader->csv.input->name, 1, "the table has no rows");
    if (strcasecmp(name, "total") != 0 && strcasecmp(name, "totals") != 0)
        return 0;
    return FAIL_AT(error, reader->csv.input->name, (size_t)json_number(last, "line"),
                   "the last row is called '%s', as a spreadsheet's sums are; remove it, or rename "
                   "the job",
                   name);
}

static int read_rows(Reader *reader, cJSON *rows, Error *error)
{
    CsvStatus got;
    if (read_header(reader, error) < 0)
        return -1;
    while ((got = csv_next(&reader->csv, error)) == CSV_ROW)
        if (add_row(reader, rows, error) < 0)
            return FAIL_HERE(error, reader->csv.input->name, reader->csv.line);
    if (got != CSV_END || csv_numbers_check(&reader->numbers, error) < 0)
        return -1;
    return check_last(reader, rows, error);
}

int run_table_read(cJSON *rows, const char *path, const char *table, int64_t np, Text *warnings,
                   Error *error)
{
    Input input;
    Reader reader = {
        path, table, np, warnings, .numbers.reader = &reader.csv, .names.tells_case_apart = true};
    if (input_open(&input, path, error) < 0)
        return -1;
    int status =
        csv_open_columns(&reader.csv, &input, own_columns, OWN_COLUMNS, reader.at, error) < 0
            ? -1
            : read_rows(&reader, rows, error);
    csv_close(&reader.csv);
    words_free(&reader.columns);
    names_free(&reader.names);
    input_close(&input);
    return status;
}
