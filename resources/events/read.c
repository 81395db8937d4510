#include "resources/events/read.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/io/csv_number.h"
#include "base/number.h"
#include "base/suggest.h"
#include "resources/events/sacctmgr.h"

enum { START, END, NODES, KIND, COLUMN_COUNT };

static const CsvColumn columns[COLUMN_COUNT] = {
    {"start", CSV_REQUIRED, .other_names = "start_time"},
    {"end", CSV_REQUIRED, .other_names = "end_time"},
    {"nodes", .need = CSV_REQUIRED},
    {"kind", .need = CSV_REQUIRED}};

static const char *kind_name(size_t index)
{
    static const char *const names[EVENT_KINDS + 1] = {
        "life_support", "closed",       "maintenance", "repair", "node",      "nfs",
        "parallel_fs",  "service_host", "link",        "fabric", "scheduler", "paused"};
    return names[index];
}

static int read_kind(Span cell, EventKind *kind, Error *error)
{
    Excerpt word = span_excerpt(cell);
    for (char *c = word.text; *c; c++)
        *c = (char)(*c == ' ' || *c == '-' ? '_' : tolower((unsigned char)*c));
    int found = name_lookup(kind_name, word.text, "kind", error);
    *kind = (EventKind)MAX(found, 0);
    return found < 0 ? -1 : 0;
}

static int read_row(Event *event, CsvNumbers *numbers, const size_t *at, LogClock clock,
                    Error *error)
{
    /* Each cell lasts only until the next is read. */
    Excerpt start = span_excerpt(csv_number(numbers, at[START], columns[START].name));
    int64_t nodes = 0;
    if (event_read_times(event, span_of(start.text),
                         csv_number(numbers, at[END], columns[END].name), clock, error) < 0)
        return -1;
    Span count = csv_number(numbers, at[NODES], columns[NODES].name);
    if (span_is(count, "all"))
        nodes = NODE_LIMIT;
    else if (number_parse_integer(count, &nodes) != NUMBER_OK || nodes < 0)
        return fail_field(count, "nodes", "a count of 0 or more, or all", error);
    if (read_kind(csv_cell(numbers->reader, at[KIND]), &event->kind, error) < 0)
        return -1;
    event->nodes = event->kind == EVENT_PAUSED ? 0 : (int32_t)MIN(nodes, NODE_LIMIT);
    return 0;
}

static int read_rows(Events *events, CsvReader *csv, Input *input, LogClock clock, Error *error)
{
    CsvNumbers numbers = {.reader = csv};
    size_t at[COLUMN_COUNT];
    CsvStatus status;
    if (csv_open_columns(csv, input, columns, COLUMN_COUNT, at, error) < 0)
        return -1;
    while ((status = csv_next(csv, error)) == CSV_ROW) {
        Event event;
        if (read_row(&event, &numbers, at, clock, error) < 0) {
            error_prepend(error, csv->input->name, csv->line);
            return csv_hint_at_totals(csv, error);
        }
        if (!events_add(events, event))
            return FAIL_IN_ROW(error, csv, TOO_MANY_EVENTS);
    }
    return status == CSV_END ? csv_numbers_check(&numbers, error) : -1;
}

static int read_input(Events *events, Input *input, LogClock clock, Error *error)
{
    CsvReader csv;
    int got = input_fill(input, error);
    if (got < 0)
        return -1;
    if (got && is_sacctmgr_output(input->block))
        return events_read_sacctmgr(events, input, clock, error);
    int status = read_rows(events, &csv, input, clock, error);
    csv_close(&csv);
    return status;
}

/* A whole order, so that the rows' own makes no difference. */
static int by_start(const void *first, const void *second)
{
    const Event *a = first;
    const Event *b = second;
    const int64_t keys[][2] = {{a->start, b->start}, {a->kind, b->kind}, {a->end, b->end}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return COMPARE(a->nodes, b->nodes);
}

static void close_and_sort(Events *events, Time last)
{
    for (const Event *event = events->items; event < events->items + events->count; event++)
        last = MAX(last, event->end == TIME_NEVER ? event->start : event->end);
    for (size_t i = 0; i < events->count; i++)
        events->items[i].end = MIN(events->items[i].end, last);
    qsort(events->items, events->count, sizeof(Event), by_start);
}

int events_read(Events *events, const char *path, LogClock clock, Time last, Error *error)
{
    Input input;
    *events = (Events){0};
    if (input_open(&input, path, error) < 0)
        return -1;
    input.digest = &events->digest;
    int status = read_input(events, &input, clock, error);
    input_close(&input);
    if (status == 0 && events->count)
        close_and_sort(events, last);
    return status;
}
