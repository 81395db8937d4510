#include <string.h>

#include "base/io/csv_number.h"
#include "base/os/path.h"
#include "base/time/duration.h"
#include "monitor/store/archive.h"

enum { COLUMN_TIME = SAMPLE_TAGS, COLUMN_KIND, COLUMN_VERSION, KEY_COLUMNS };

typedef struct {
    SampleQuery *query;
    CsvReader csv;
    CsvNumbers numbers;
    size_t keys[KEY_COLUMNS];
    struct {
        size_t position;
        uint32_t metric;
    } columns[METRIC_LIMIT];
    size_t count;
    Text tags; /* of the row, each terminated */
    bool has_met_newer;
} Reader;

/* A spreadsheet's user may have made `Resident MiB` of `resident_mib`. */
static TagText as_metric_name(Span heading)
{
    TagText name = tag_text(heading);
    for (char *at = name.text; *at; at++)
        if (*at == ' ' || *at == '-')
            *at = '_';
        else if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return name;
}

/* For a heading that cannot be a metric's name: whether it is no misspelling of one either. */
static bool is_extra(const Reader *reader, size_t position)
{
    const Names *names = &reader->query->metrics->names;
    for (size_t i = 0; i < names->count; i++)
        if (csv_same_heading(reader->csv.cells[position], span_of(names->spellings[i])))
            return false;
    return names->count < METRIC_LIMIT;
}

/* A name that we do not know may be a site's own metric, or a column of someone's notes. */
static bool is_known(const MetricCatalog *metrics, uint32_t metric)
{
    return metrics->labels[metric] != catalog_name(metrics, metric);
}

static int add_metric_column(Reader *reader, size_t position, Error *error)
{
    TagText name = as_metric_name(reader->csv.cells[position]);
    int metric = catalog_add(reader->query->metrics, span_of(name.text), error);
    if (metric < 0)
        return is_extra(reader, position)
                   ? 0
                   : FAIL_HERE(error, reader->csv.input->name, reader->csv.line);
    for (size_t i = 0; i < reader->count; i++)
        if (reader->columns[i].metric == (uint32_t)metric)
            return FAIL_IN_ROW(error, &reader->csv, "the column '%s' appears twice; keep one",
                               name.text);
    reader->columns[reader->count].position = position;
    reader->columns[reader->count++].metric = (uint32_t)metric;
    return 0;
}

static int read_header(Reader *reader, Input *input, Error *error)
{
    CsvColumn keys[KEY_COLUMNS] = {[COLUMN_TIME] = {"time", .need = CSV_REQUIRED},
                                   [COLUMN_KIND] = {"kind", .need = CSV_REQUIRED},
                                   [COLUMN_VERSION] = {"format_version", .need = CSV_REQUIRED}};
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        keys[tag] = (CsvColumn){sample_tag_name(tag),
                                .need = tag == SAMPLE_TAG_APP ? CSV_REQUIRED : CSV_OPTIONAL};
    if (csv_open_columns(&reader->csv, input, keys, KEY_COLUMNS, reader->keys, error) < 0)
        return -1;
    for (size_t position = 0; position < reader->csv.width; position++) {
        bool is_metric = reader->csv.cells[position].size;
        for (size_t key = 0; key < KEY_COLUMNS; key++)
            is_metric &= reader->keys[key] != position;
        if (is_metric && add_metric_column(reader, position, error) < 0)
            return -1;
    }
    return 0;
}

/* Plain decimals of up to 15 digits, which one division gives exactly as strtod would. */
static bool parse_plain(Span text, double *value)
{
    int64_t digits = 0;
    double scale = 1;
    bool has_point = false;
    for (size_t i = 0; i < text.size; i++) {
        if (i >= 15 || (!is_digit(text.at[i]) && (text.at[i] != '.' || has_point || !i)))
            return false;
        scale *= has_point ? 10 : 1;
        has_point |= text.at[i] == '.';
        digits = text.at[i] == '.' ? digits : 10 * digits + text.at[i] - '0';
    }
    *value = (double)digits / scale;
    return true;
}

/* As R and pandas write a value that is missing. */
static bool is_missing(Span text)
{
    return span_is(text, "NA") || span_is(text, "NaN") || span_is(text, "N/A");
}

static int read_values(Reader *reader, MetricValue *readings, size_t *count, Error *error)
{
    for (size_t i = 0; i < reader->count; i++) {
        if (!reader->csv.cells[reader->columns[i].position].size)
            continue;
        MetricValue *reading = &readings[*count];
        reading->metric = reader->columns[i].metric;
        const char *name = catalog_name(reader->query->metrics, reading->metric);
        Span text = csv_number(&reader->numbers, reader->columns[i].position, name);
        if (parse_plain(text, &reading->value) ||
            number_parse_real(text, &reading->value) == NUMBER_OK)
            ++*count;
        else if (!is_missing(text) && is_known(reader->query->metrics, reading->metric))
            return FAIL(error, "%s is '%s'; expected a number or nothing", name,
                        span_excerpt(text).text);
    }
    return 0;
}

static int read_keys(Reader *reader, Sample *sample, Error *error)
{
    int64_t version;
    Time time;
    Span text = csv_number(&reader->numbers, reader->keys[COLUMN_VERSION], "format_version");
    if (number_parse_integer(text, &version) != NUMBER_OK || version < 1)
        return FAIL(error, "format_version is '%s'; expected %d", span_excerpt(text).text,
                    ARCHIVE_VERSION);
    reader->has_met_newer = version > ARCHIVE_VERSION;
    if (reader->has_met_newer)
        return FAIL(error, "format_version %lld is newer than this fragsim's %d; upgrade fragsim",
                    (long long)version, ARCHIVE_VERSION);
    text = csv_number(&reader->numbers, reader->keys[COLUMN_TIME], "time");
    if (instant_parse(text, &time) != NUMBER_OK || time < 0)
        return fail_instant(text, "time", "seconds since 1970, or an ISO 8601 date", error);
    sample->milliseconds = time / 1000;
    text = csv_cell(&reader->csv, reader->keys[COLUMN_KIND]);
    if ((sample->kind = sample_kind_of(text)) == SAMPLE_KINDS)
        return FAIL(error, "kind is '%s'; expected node, process or gpu", span_excerpt(text).text);
    return 0;
}

static int read_tags(Reader *reader, Sample *sample, Error *error)
{
    size_t starts[SAMPLE_TAGS];
    text_clear(&reader->tags);
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++) {
        starts[tag] = reader->tags.size;
        text_add_span(&reader->tags, csv_text_cell(&reader->csv, reader->keys[tag]));
        text_add_char(&reader->tags, '\0');
    }
    if (text_check(&reader->tags, error) < 0)
        return -1;
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        sample->tags[tag] = reader->tags.data[starts[tag]] ? reader->tags.data + starts[tag] : NULL;
    return 0;
}

static int read_rows(Reader *reader, Error *error)
{
    MetricValue readings[METRIC_LIMIT];
    for (CsvStatus status; (status = csv_next(&reader->csv, error)) != CSV_END;) {
        Sample sample = {.readings = readings};
        if (status == CSV_ROW && (read_keys(reader, &sample, error) < 0 ||
                                  read_values(reader, readings, &sample.count, error) < 0)) {
            (void)FAIL_HERE(error, reader->csv.input->name, reader->csv.line);
            csv_hint_at_totals(&reader->csv, error);
            status = CSV_BAD_ROW;
        }
        if (status == CSV_ROW) {
            if (read_tags(reader, &sample, error) < 0 ||
                query_deliver(reader->query, &sample, error) < 0)
                return -1;
            continue;
        }
        if (!reader->query->skip_bad_lines || reader->has_met_newer)
            return -1;
        reader->query->bad_lines++;
        if (status == CSV_FAILED) /* such as the end of a file that a crash cut short */
            break;
    }
    return csv_numbers_check(&reader->numbers, error);
}

static int read_file(const char *path, SampleQuery *query, Error *error)
{
    Input input;
    Reader reader = {.query = query, .numbers = {.reader = &reader.csv}};
    int status = input_open_streamed(&input, path, error);
    if (status == 0 && (read_header(&reader, &input, error) < 0 || read_rows(&reader, error) < 0))
        status = -1;
    csv_close(&reader.csv);
    input_close(&input);
    text_free(&reader.tags);
    return status;
}

static bool is_archive_name(const char *name)
{
    const char *end = strstr(name, ".csv");
    return *name != '.' && end && (strcmp(end, ".csv") == 0 || strcmp(end, ".csv.gz") == 0);
}

int archive_read(const char *path, SampleQuery *query, Error *error)
{
    Words files = {0};
    int status = path_list_files(path, is_archive_name, &files, error);
    if (status < 0 && strstr(error->text, "holds no file"))
        status = FAIL_AT(
            error, path, 0,
            "holds no .csv.gz or .csv file; expected an archive, or the file of a database");
    if (status == 0)
        status = words_check(&files, error);
    for (size_t i = 0; i < files.count && status == 0; i++)
        status = read_file(files.items[i], query, error);
    words_free(&files);
    return status;
}
