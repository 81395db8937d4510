#include "resources/events/sacctmgr.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/csv.h"
#include "base/io/preamble.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/suggest.h"

enum { NODE, START, END, STATE, REASON, COLUMN_COUNT };
enum { MOST_CELLS = 32, ABSENT = MOST_CELLS };

static const char *const names[COLUMN_COUNT][2] = {{"NodeName", "Node Name"},
                                                   {"TimeStart", "Time Start"},
                                                   {"TimeEnd", "Time End"},
                                                   {"State", "State"},
                                                   {"Reason", "Reason"}};

typedef struct {
    size_t edges[MOST_CELLS + 1]; /* of fixed columns; with none, bars part the cells */
    size_t width;
    size_t at[COLUMN_COUNT];
    Names nodes;
    Time *down_until; /* beside them */
    size_t capacity;
} Reader;

static bool mentions(Span text, const char *word)
{
    for (; text.size; text = span_after(text, 1))
        if (span_take(&(Span){text.at, text.size}, word))
            return true;
    return false;
}

/* The command that printed the table may name the columns too. */
static bool is_header(Span line)
{
    return (mentions(line, names[START][0]) || mentions(line, names[START][1])) &&
           !line_is_remark(line) && !mentions(line, "sacctmgr") && !mentions(line, "format=") &&
           (mentions(line, names[END][0]) || mentions(line, names[END][1]) ||
            mentions(line, names[NODE][0]) || mentions(line, names[NODE][1]));
}

/* The text from the header on; empty if there is none. */
static Span header_in(Span start)
{
    for (int i = 0; i <= MOST_STRAY_LINES && start.size; i++) {
        Span text = start;
        if (is_header(text_take_line(&start)))
            return text;
    }
    return (Span){"", 0};
}

bool is_sacctmgr_output(Span start)
{
    return header_in(start).size;
}

/* Those beyond the line's are empty. */
static void split(const Reader *reader, Span line, Span cells[MOST_CELLS + 1])
{
    for (size_t i = 0; i <= MOST_CELLS; i++) {
        size_t size =
            i < reader->width ? MIN(reader->edges[i + 1] - reader->edges[i], line.size) : 0;
        if (reader->width || i == MOST_CELLS) {
            cells[i] = span_trim((Span){line.at, size});
            line = span_after(line, size);
        } else {
            cells[i] = span_trim(span_take_until(&line, '|'));
        }
    }
}

static void measure_rule(Reader *reader, Span rule)
{
    for (size_t i = 1; i <= rule.size && reader->width < MOST_CELLS; i++)
        if (rule.at[i - 1] == '-' && (i == rule.size || rule.at[i] != '-'))
            reader->edges[++reader->width] = i;
}

static int find_columns(Reader *reader, Span header, Error *error)
{
    Span cells[MOST_CELLS + 1];
    split(reader, header, cells);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        size_t at = 0;
        while (at < ABSENT && !csv_same_heading(cells[at], span_of(names[column][0])))
            at++;
        for (size_t i = 0; at == ABSENT && i < MOST_CELLS; i++)
            if (edit_distance(cells[i], names[column][0]) == 1)
                return FAIL(error, "unknown column '%s'; did you mean '%s'?",
                            span_excerpt(cells[i]).text, names[column][0]);
        if ((reader->at[column] = at) == ABSENT && column != REASON)
            return FAIL(error, "there is no column %s; use 'sacctmgr -P show event start=DATE'",
                        names[column][0]);
    }
    return 0;
}

static int read_header(Reader *reader, Input *input, Error *error)
{
    Span line = {"", 0};
    Text header = {0};
    int got = input_line(input, &line, error);
    size_t number = input->line;
    text_add_span(&header, line);
    if (got > 0 && !memchr(line.at, '|', line.size) && (got = input_line(input, &line, error)) > 0)
        measure_rule(reader, line);
    if (got >= 0 && find_columns(reader, text_span(&header), error) < 0)
        got = FAIL_HERE(error, input->name, number);
    text_free(&header);
    return got < 0 ? -1 : 0;
}

/* EVENT_KINDS for a node that only saves power or does not exist yet. */
static EventKind kind_of(Span state, Span reason)
{
    bool failed = mentions(state, "*") || mentions(state, "FAIL") ||
                  span_take(&(Span){state.at, state.size}, "DOWN");
    if (mentions(state, "MAINT") || mentions(state, "$") || mentions(reason, "maint"))
        return EVENT_MAINTENANCE;
    if (mentions(state, "FUT") || mentions(reason, "powered down") ||
        (!failed && !mentions(state, "DR") && (mentions(state, "~") || mentions(state, "POW"))))
        return EVENT_KINDS;
    return failed ? EVENT_NODE : EVENT_REPAIR;
}

/* A node that is down already does not fail again. False when memory ran out. */
static bool follow_node(Reader *reader, Span name, Event *event)
{
    size_t known = reader->nodes.count;
    uint32_t node = names_add(&reader->nodes, name);
    if (node == NAME_NONE ||
        !ARRAY_RESERVE(reader->down_until, reader->capacity, reader->nodes.count))
        return false;
    if (node < known && reader->down_until[node] == event->start && event->kind == EVENT_NODE)
        event->kind = EVENT_REPAIR;
    reader->down_until[node] = event->end;
    return true;
}

static int add_row(Reader *reader, const Span *cells, Events *events, LogClock clock, Error *error)
{
    Event event = {.nodes = 1, .kind = kind_of(cells[STATE], cells[REASON])};
    /* A row without a node gives the cluster's size. */
    if (!cells[NODE].size || event.kind == EVENT_KINDS)
        return 0;
    if (event_read_times(&event, cells[START], cells[END], clock, error) < 0)
        return -1;
    if (number_is_wellformed(cells[START])) /* such as a spreadsheet's count of days */
        return FAIL(error, "the start is '%s'; expected a date such as 2024-03-01T09:30:00",
                    span_excerpt(cells[START]).text);
    if (!follow_node(reader, cells[NODE], &event))
        return FAIL_MEMORY(error);
    return events_add(events, event) ? 0 : FAIL(error, TOO_MANY_EVENTS);
}

static int read_as_printed(Reader *reader, Events *events, Input *input, LogClock clock,
                           Error *error)
{
    Span line;
    int got = read_header(reader, input, error);
    while (got >= 0 && (got = input_line(input, &line, error)) > 0) {
        Span all[MOST_CELLS + 1];
        Span cells[COLUMN_COUNT];
        if (line_is_remark(line) || span_take(&(Span){line.at, line.size}, "sacctmgr:"))
            continue;
        split(reader, line, all);
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            cells[i] = all[reader->at[i]];
        if (add_row(reader, cells, events, clock, error) < 0)
            got = FAIL_HERE(error, input->name, input->line);
    }
    return got;
}

static int read_as_saved(Reader *reader, Events *events, CsvReader *csv, Input *input,
                         LogClock clock, Error *error)
{
    static const CsvColumn columns[COLUMN_COUNT] = {{"nodename", .need = CSV_REQUIRED},
                                                    {"timestart", .need = CSV_REQUIRED},
                                                    {"timeend", .need = CSV_REQUIRED},
                                                    {"state", .need = CSV_REQUIRED},
                                                    {"reason", .need = CSV_GUARDED}};
    CsvStatus status;
    if (csv_open_columns(csv, input, columns, COLUMN_COUNT, reader->at, error) < 0)
        return -1;
    while ((status = csv_next(csv, error)) == CSV_ROW) {
        Span cells[COLUMN_COUNT];
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            cells[i] = csv_cell(csv, reader->at[i]);
        if (add_row(reader, cells, events, clock, error) < 0) {
            error_prepend(error, csv->input->name, csv->line);
            return csv_hint_at_totals(csv, error);
        }
    }
    return status == CSV_END ? 0 : -1;
}

int events_read_sacctmgr(Events *events, Input *input, LogClock clock, Error *error)
{
    Reader reader = {.width = 0};
    CsvReader csv;
    Span table = header_in(input->block);
    Span header = text_take_line(&table);
    int status;
    if (mentions(header, ",") || mentions(header, ";") || mentions(header, "\t") ||
        mentions(header, "\"")) {
        status = read_as_saved(&reader, events, &csv, input, clock, error);
        csv_close(&csv);
    } else {
        input_skip_to(input, header.at);
        status = read_as_printed(&reader, events, input, clock, error);
    }
    names_free(&reader.nodes);
    free(reader.down_until);
    return status;
}
