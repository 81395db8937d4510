#include "profiles/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/nodes.h"
#include "base/number.h"
#include "base/os/path.h"
#include "base/suggest.h"
#include "profiles/builtin.h"
#include "profiles/cells.h"

enum {
    APP,
    RANKS,
    CORES_PER_NODE,
    NODES,
    SECONDS,
    EMULATED,
    THREADS,
    FIRST_TAG,
    COLUMN_COUNT = FIRST_TAG + TAG_COUNT
};
enum { MOST_CHOICES_SHOWN = 12 };

static const CsvColumn columns[COLUMN_COUNT] = {
    {"app", .need = CSV_REQUIRED},
    {"ranks", .need = CSV_REQUIRED},
    {"cores_per_node", .need = CSV_REQUIRED},
    {"nodes", .need = CSV_REQUIRED},
    {"seconds", .need = CSV_REQUIRED},
    {"emulated", .need = CSV_OPTIONAL},
    {"threads", CSV_GUARDED, .other_names = "threads_per_rank,cpus_per_task,omp_num_threads"},
    {"class", .need = CSV_GUARDED},
    {"placement", .need = CSV_GUARDED},
    {"launcher", .need = CSV_GUARDED}};

typedef struct {
    ProfileRows *rows;
    CsvReader csv;
    CsvNumbers numbers;
    size_t at[COLUMN_COUNT];
} RowReader;

const char *profile_tag_name(size_t tag)
{
    return tag < TAG_COUNT ? columns[FIRST_TAG + tag].name : NULL;
}

Excerpt ranks_in_words(Ranks ranks)
{
    Excerpt words;
    int size = snprintf(words.text, sizeof words.text, "%d ranks", ranks.count);
    if (ranks.threads > 1)
        snprintf(words.text + size, sizeof words.text - (size_t)size, " of %d threads",
                 ranks.threads);
    return words;
}

void profile_rows_free(ProfileRows *rows)
{
    free(rows->rows);
    names_free(&rows->apps);
    names_free(&rows->words);
    *rows = (ProfileRows){0};
}

static int read_word(const RowReader *reader, size_t column, Names *words, const char **word,
                     Error *error)
{
    uint32_t number = names_add(words, csv_text_cell(&reader->csv, reader->at[column]));
    if (number == NAME_NONE)
        return FAIL_MEMORY(error);
    *word = words->spellings[number];
    return 0;
}

static int read_count(RowReader *reader, size_t column, int32_t limit, int32_t *count, Error *error)
{
    return cell_read_count(&reader->numbers, reader->at[column], columns[column].name, limit, count,
                           error);
}

static int read_seconds(RowReader *reader, double *seconds, Error *error)
{
    Time time;
    if (cell_read_time(&reader->numbers, reader->at[SECONDS], columns[SECONDS].name, &time, error) <
        0)
        return -1;
    Span text = csv_number(&reader->numbers, reader->at[SECONDS], columns[SECONDS].name);
    if (number_parse_real(text, seconds) != NUMBER_OK) /* which keeps digits below a microsecond */
        *seconds = (double)time / SECOND;
    return 0;
}

static int check_width(const ProfileRow *row, Error *error)
{
    Ranks ranks = {row->ranks, row->threads};
    if (row->threads > row->cores_per_node)
        return FAIL(error, "threads is %d; a rank's threads must fit on a node's %d cores",
                    row->threads, row->cores_per_node);
    if (row->ranks > CORE_LIMIT / row->threads)
        return FAIL(error, "%s take more cores than the limit of 2,147,483,647",
                    ranks_in_words(ranks).text);
    int32_t needed = ranks_nodes_needed(ranks, row->cores_per_node);
    if (row->nodes < needed || row->nodes > row->ranks)
        return FAIL(error, "nodes is %d; %s at %d cores a node take from %d to %d nodes",
                    row->nodes, ranks_in_words(ranks).text, row->cores_per_node, needed,
                    row->ranks);
    return 0;
}

static int parse_row(RowReader *reader, ProfileRow *row, Error *error)
{
    if (read_word(reader, APP, &reader->rows->apps, &row->app, error) < 0)
        return -1;
    if (!*row->app)
        return FAIL(error, "app is empty; expected the program's name");
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (read_word(reader, FIRST_TAG + tag, &reader->rows->words, &row->tags[tag], error) < 0)
            return -1;
    if (read_count(reader, RANKS, CORE_LIMIT, &row->ranks, error) < 0 ||
        (csv_cell(&reader->csv, reader->at[THREADS]).size &&
         read_count(reader, THREADS, CORES_PER_NODE_LIMIT, &row->threads, error) < 0) ||
        read_count(reader, CORES_PER_NODE, CORES_PER_NODE_LIMIT, &row->cores_per_node, error) < 0 ||
        read_count(reader, NODES, NODE_LIMIT, &row->nodes, error) < 0 ||
        read_seconds(reader, &row->seconds, error) < 0)
        return -1;
    if (csv_flag(&reader->numbers, reader->at[EMULATED], columns[EMULATED].name, &row->emulated,
                 error) < 0)
        return -1;
    row->emulated |= span_is(span_of(row->tags[TAG_LAUNCHER]), "local");
    return check_width(row, error);
}

/* A program may be called `total`, so its time must bear the name out. A sum may be rounded. */
static bool sums_the_rest(const ProfileRow *row, double seconds_above)
{
    return csv_is_called_total(span_of(row->app)) &&
           fabs(row->seconds - seconds_above) <= 0.01 * seconds_above;
}

static int read_rows(RowReader *reader, bool builtin, Error *error)
{
    ProfileRows *rows = reader->rows;
    size_t first = rows->count;
    double seconds = 0;
    CsvStatus status;
    while ((status = csv_next(&reader->csv, error)) == CSV_ROW) {
        ProfileRow row = {.threads = 1,
                          .file = reader->csv.input->name,
                          .line = reader->csv.line,
                          .builtin = builtin};
        if (parse_row(reader, &row, error) < 0) {
            error_prepend(error, row.file, row.line);
            return csv_hint_at_totals(&reader->csv, error);
        }
        if (rows->count > first + 1 && sums_the_rest(&row, seconds))
            return FAIL_IN_ROW(error, &reader->csv,
                               "the row '%s' sums the rows above it; delete it, or rename the app",
                               row.app);
        seconds += row.seconds;
        if (!ARRAY_RESERVE(rows->rows, rows->capacity, rows->count + 1))
            return FAIL_MEMORY(error);
        rows->rows[rows->count++] = row;
    }
    if (status != CSV_END || csv_numbers_check(&reader->numbers, error) < 0)
        return -1;
    return rows->count > first ? 0 : FAIL_IN_ROW(error, &reader->csv, "the profile has no rows");
}

static int open_source(Input *input, const char *source, bool builtin, Error *error)
{
    if (builtin)
        return input_open_text(input, source, embedded_file("profiles/" BUILTIN_PROFILE ".csv"),
                               error);
    if (input_open(input, source, error) == 0)
        return 0;
    if (!path_exists(source) && !strchr(path_base(source), '.'))
        error_append(error, "; did you mean the built-in profile '" BUILTIN_PROFILE "'?");
    return -1;
}

int profile_rows_read(ProfileRows *rows, const char *source, Digest *digest, Error *error)
{
    Input input;
    RowReader reader = {.rows = rows, .numbers.reader = &reader.csv};
    bool builtin = span_is(span_of(source), BUILTIN_PROFILE);
    if (open_source(&input, source, builtin, error) < 0)
        return -1;
    input.digest = digest;
    int status = csv_open_columns(&reader.csv, &input, columns, COLUMN_COUNT, reader.at, error) < 0
                     ? -1
                     : read_rows(&reader, builtin, error);
    csv_close(&reader.csv);
    input_close(&input);
    return status;
}

void profile_rows_list_choices(const ProfileRow *rows, size_t count, size_t tag, Error *error)
{
    const char *shown[MOST_CHOICES_SHOWN];
    size_t shown_count = 0;
    for (size_t i = 0; i < count && shown_count < MOST_CHOICES_SHOWN; i++) {
        const char *value = rows[i].tags[tag];
        size_t known = 0;
        while (known < shown_count && shown[known] != value)
            known++;
        if (known < shown_count)
            continue;
        error_append(error, "%s %s=%s", shown_count ? "," : "", profile_tag_name(tag),
                     span_excerpt(span_of(value)).text);
        shown[shown_count++] = value;
    }
}

static int parse_selection(const char *selection, Span *value, Error *error)
{
    const char *equals = strchr(selection, '=');
    if (!equals)
        return FAIL(error, "select is '%s'; expected COLUMN=VALUE, such as class=D",
                    span_excerpt(span_of(selection)).text);
    *value = span_trim(span_of(equals + 1));
    Excerpt column = span_excerpt(span_trim((Span){selection, (size_t)(equals - selection)}));
    return name_lookup(profile_tag_name, column.text, "column to select by", error);
}

/* `spread` picks `spread/block` too. */
static bool is_picked_by(const char *tag, Span value)
{
    for (Span rest = span_of(tag); rest.size;)
        if (span_is(value, span_excerpt(span_take_until(&rest, '/')).text))
            return true;
    return span_is(value, tag);
}

int profile_rows_select(ProfileRows *rows, const char *selection, Error *error)
{
    Span value;
    int tag = parse_selection(selection, &value, error);
    if (tag < 0)
        return -1;
    bool found = false;
    for (size_t i = 0; i < rows->count; i++)
        found |= is_picked_by(rows->rows[i].tags[tag], value);
    if (!found) {
        (void)FAIL_AT(error, rows->rows[0].file, 1, "no row has %s; the choices are",
                      span_excerpt(span_of(selection)).text);
        profile_rows_list_choices(rows->rows, rows->count, (size_t)tag, error);
        return -1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (!*rows->rows[i].tags[tag] || is_picked_by(rows->rows[i].tags[tag], value))
            rows->rows[kept++] = rows->rows[i];
    rows->count = kept;
    return 0;
}
