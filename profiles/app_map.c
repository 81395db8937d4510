#include "profiles/app_map.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/memory.h"
#include "base/nodes.h"
#include "base/words.h"
#include "profiles/cells.h"

enum { MOST_RULES = 10000, LONGEST_PATTERN = 256 };
enum { APP, NAME, USER, ACCOUNT, EXECUTABLE, PARTITION, SCRIPT, COLUMN_COUNT };
enum { THREADS = COLUMN_COUNT, HEADING_COUNT }; /* after the texts, one number */

static const CsvColumn columns[HEADING_COUNT] = {
    {"app", .need = CSV_REQUIRED},
    {"name", CSV_GUARDED, .other_names = "job_name"},
    {"user", CSV_GUARDED, .other_names = "user_name"},
    {"account", .need = CSV_GUARDED},
    {"executable", .need = CSV_GUARDED},
    {"partition", CSV_GUARDED, .other_names = "queue"},
    {"script", .need = CSV_GUARDED},
    {"threads", CSV_GUARDED, .other_names = "threads_per_rank"}};

typedef struct {
    size_t line;
    int32_t threads;
    bool has_matched;
} Rule;

struct AppMap {
    const char *file;
    Words cells; /* COLUMN_COUNT for each rule */
    Rule *rules;
    size_t count, capacity;
    Text texts[COLUMN_COUNT]; /* of the last job, which the next often repeats */
    size_t found;             /* its rule, or `count`; SIZE_MAX before the first job */
    bool is_used[COLUMN_COUNT];
    bool has_unix_names; /* the last job's */
    Excerpt unused_column;
    size_t header_line;
};

void app_map_destroy(AppMap *map)
{
    if (!map)
        return;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        text_free(&map->texts[i]);
    words_free(&map->cells);
    free(map->rules);
    free(map);
}

static int add_rule(AppMap *map, CsvNumbers *numbers, const size_t *at, Error *error)
{
    const CsvReader *csv = numbers->reader;
    Rule rule = {.line = csv->line};
    if (csv_cell(csv, at[THREADS]).size &&
        cell_read_count(numbers, at[THREADS], columns[THREADS].name, CORES_PER_NODE_LIMIT,
                        &rule.threads, error) < 0)
        return FAIL_HERE(error, map->file, csv->line);
    if (map->count == MOST_RULES)
        return FAIL_IN_ROW(error, csv, "the map has more than the limit of 10,000 rules");
    if (!ARRAY_RESERVE(map->rules, map->capacity, map->count + 1))
        return FAIL_MEMORY(error);
    map->rules[map->count++] = rule;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        Span cell = csv_text_cell(csv, at[i]);
        if (cell.size > LONGEST_PATTERN)
            return FAIL_IN_ROW(error, csv, "%s is longer than the limit of %d bytes",
                               columns[i].name, LONGEST_PATTERN);
        words_format(&map->cells, "%.*s", (int)cell.size, cell.at);
        map->is_used[i] |= cell.size > 0;
    }
    return words_check(&map->cells, error);
}

/* A column that is passed over may have been meant to narrow the rules. */
static void note_unused_column(AppMap *map, const CsvReader *csv, const size_t *at)
{
    for (size_t cell = csv->width; cell--;) {
        bool is_known = !csv->cells[cell].size || span_is(csv->cells[cell], "comment");
        for (size_t i = 0; i < HEADING_COUNT; i++)
            is_known |= at[i] == cell;
        if (!is_known)
            map->unused_column = span_excerpt(csv->cells[cell]);
    }
    map->header_line = csv->line;
}

static int read_rules(AppMap *map, CsvReader *csv, Input *input, Error *error)
{
    size_t at[HEADING_COUNT];
    CsvNumbers numbers = {.reader = csv};
    CsvStatus status;
    if (csv_open_columns(csv, input, columns, HEADING_COUNT, at, error) < 0)
        return -1;
    note_unused_column(map, csv, at);
    while ((status = csv_next(csv, error)) == CSV_ROW)
        if (add_rule(map, &numbers, at, error) < 0)
            return csv_hint_at_totals(csv, error);
    if (status == CSV_END && !map->count)
        return FAIL_IN_ROW(error, csv,
                           "the map has no rule; add a row such as 'MG,lammps*' under 'app,name'");
    return status == CSV_END ? csv_numbers_check(&numbers, error) : -1;
}

AppMap *app_map_read(Input *input, Error *error)
{
    AppMap *map = calloc(1, sizeof *map);
    CsvReader csv = {0};
    if (map)
        *map = (AppMap){input->name, .found = SIZE_MAX};
    int status = map ? read_rules(map, &csv, input, error) : FAIL_MEMORY(error);
    csv_close(&csv);
    if (status == 0)
        return map;
    app_map_destroy(map);
    return NULL;
}

size_t app_map_count(const AppMap *map)
{
    return map->count;
}

AppRule app_map_rule(const AppMap *map, size_t index)
{
    char *const *cells = &map->cells.items[index * COLUMN_COUNT];
    return (AppRule){cells[APP],        cells[NAME],      cells[USER],   cells[ACCOUNT],
                     cells[EXECUTABLE], cells[PARTITION], cells[SCRIPT], map->rules[index].line};
}

/* No log holds a job's script, so it counts as empty. */
static bool matches(const AppMap *map, size_t rule)
{
    for (size_t i = NAME; i < COLUMN_COUNT; i++) {
        const char *pattern = map->cells.items[rule * COLUMN_COUNT + i];
        int flags = i == USER && map->has_unix_names ? 0 : FNM_CASEFOLD;
        if (*pattern && fnmatch(pattern, text_string(&map->texts[i]), flags) != 0)
            return false;
    }
    return true;
}

Span app_map_find(AppMap *map, const MappedJob *job)
{
    const Span texts[COLUMN_COUNT] = {
        [NAME] = job->name, job->user, job->account, job->executable, job->partition};
    bool is_new = map->found == SIZE_MAX || map->has_unix_names != job->has_unix_names;
    map->has_unix_names = job->has_unix_names;
    for (size_t i = NAME; i < COLUMN_COUNT; i++) {
        Span text = texts[i].size ? texts[i] : span_of("");
        if (!map->is_used[i] || (text.size == map->texts[i].size &&
                                 memcmp(text.at, text_string(&map->texts[i]), text.size) == 0))
            continue;
        text_clear(&map->texts[i]);
        text_add_span(&map->texts[i], text);
        is_new = true;
    }
    if (is_new)
        for (map->found = 0; map->found < map->count && !matches(map, map->found);)
            map->found++;
    if (map->found == map->count)
        return job->app;
    map->rules[map->found].has_matched = true;
    return span_of(map->cells.items[map->found * COLUMN_COUNT + APP]);
}

int32_t app_map_threads(const AppMap *map)
{
    return map->found < map->count ? map->rules[map->found].threads : 0;
}

void app_map_add_reading_warnings(const AppMap *map, Text *warnings)
{
    if (*map->unused_column.text)
        text_format(warnings,
                    "%s:%zu: the column '%s' is ignored; patterns go under name, user, account, "
                    "executable, partition or script\n",
                    map->file, map->header_line, map->unused_column.text);
}

static void warn_of_idle_rules(const AppMap *map, bool with_script, Text *warnings)
{
    size_t idle = 0;
    size_t line = 0;
    for (size_t i = map->count; i--;)
        if (!map->rules[i].has_matched && (*app_map_rule(map, i).script != '\0') == with_script) {
            idle++;
            line = map->rules[i].line;
        }
    if (idle)
        text_format(warnings, "%s:%zu: this rule decides no job%s%s\n", map->file, line,
                    idle > 1 ? ", nor do some later ones" : "",
                    with_script ? ": a log holds no scripts, so only 'fragsim deploy' can match one"
                                : "");
}

void app_map_add_warnings(const AppMap *map, Text *warnings)
{
    app_map_add_reading_warnings(map, warnings);
    warn_of_idle_rules(map, false, warnings);
    warn_of_idle_rules(map, true, warnings);
}
