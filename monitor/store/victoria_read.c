/* VictoriaMetrics exports a line of JSON for each series. A sample is spread over many, so they are
 * gathered for one node and one window of time after another. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/io/json.h"
#include "monitor/store/point_set.h"
#include "monitor/store/server_read.h"

enum { CAUTIOUS_WINDOW_MS = 600000, WINDOW_GROWTH = 4, CLOCK_SKEW_MS = 1000, BUSY_TRIES = 30 };

typedef struct {
    Server *server;
    SampleQuery *query;
    size_t point_limit;
    bool is_victoria;
    Words nodes;
    int64_t start, end; /* of the window; `end` is left out */
    PointSet points;
    bool is_overfull;
} Reader;

static int fail_answer(const Reader *reader, Error *error)
{
    return FAIL_AT(error, server_url(reader->server)->base.text, 0,
                   "a line of the export is not a series with its values and timestamps");
}

/* It keeps decimal numbers, and its conversions can be off in the last bit. */
static double as_sent(double value)
{
    char text[32];
    double rounded = sample_round(value);
    if (fabs(rounded - value) <= 1e-12 * fabs(value))
        return rounded;
    snprintf(text, sizeof text, "%.12g", value);
    return strtod(text, NULL);
}

static int add_points(Reader *reader, const cJSON *series, Point point, Error *error)
{
    const cJSON *value = cJSON_GetArrayItem(cJSON_GetObjectItem(series, "values"), 0);
    JSON_EACH (time, cJSON_GetObjectItem(series, "timestamps")) {
        if (!value || !cJSON_IsNumber(time))
            return fail_answer(reader, error);
        if (time->valuedouble >= (double)reader->start && time->valuedouble < (double)reader->end &&
            cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
            point.milliseconds = llrint(time->valuedouble);
            point.value = as_sent(value->valuedouble);
            if (!point_set_add(&reader->points, point))
                return FAIL_MEMORY(error);
        }
        value = value->next;
    }
    reader->is_overfull = reader->points.count > reader->point_limit ||
                          reader->points.subjects.count > reader->point_limit / 8;
    if (!reader->is_overfull)
        return 0;
    return FAIL_AT(error, server_url(reader->server)->base.text, 0,
                   "one node has more than %zu values at one time", reader->point_limit);
}

/* A series is named MEASUREMENT_FIELD. */
static int read_series(Reader *reader, const cJSON *series, Error *error)
{
    const cJSON *labels = cJSON_GetObjectItem(series, "metric");
    Span name = span_of(json_text(labels, "__name__"));
    span_take(&name, MEASUREMENT_PREFIX);
    Sample sample = {.kind = sample_kind_of(span_take_until(&name, '_'))};
    if (sample.kind == SAMPLE_KINDS)
        return fail_answer(reader, error);
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        sample.tags[tag] = json_text(labels, sample_tag_name(tag));
    int metric = catalog_add(reader->query->metrics, name, error);
    if (metric < 0)
        return FAIL_HERE(error, server_url(reader->server)->base.text, 0);
    Point point = {.subject = point_set_subject(&reader->points, &sample),
                   .metric = (uint32_t)metric};
    return point.subject == NAME_NONE ? FAIL_MEMORY(error)
                                      : add_points(reader, series, point, error);
}

static int read_export_line(void *reader, Span line, Error *error)
{
    cJSON *series = cJSON_ParseWithLength(line.at, line.size);
    int status = read_series(reader, series, error);
    cJSON_Delete(series);
    return status;
}

static void add_label(Text *selector, const char *name, const char *value)
{
    text_format(selector, ",%s=\"", name);
    for (; *value; value++)
        text_format(selector, "%s%c", *value == '"' || *value == '\\' ? "\\" : "", *value);
    text_add_char(selector, '"');
}

static void add_selector(Text *selector, const Reader *reader, const char *node)
{
    Text database = {0};
    text_format(selector, "{__name__=~\"" MEASUREMENT_PREFIX "%s_.+\"",
                reader->query->only_processes ? "process" : "(node|process|gpu)");
    add_label(selector, "node", node);
    server_add_database(&database, reader->server);
    if (*server_url(reader->server)->database.text)
        add_label(selector, "db", text_string(&database));
    text_add_char(selector, '}');
    selector->failed |= database.failed;
    text_free(&database);
}

/* The server works on at exports that were broken off, and may turn the next away meanwhile. */
static int get_patiently(Reader *reader, const char *target, const char *const *parameters,
                         AnswerReader take, Error *error)
{
    for (int tries = 1;; tries++) {
        int status = server_get(reader->server, target, parameters, take, reader, error);
        long answer = server_last_status(reader->server);
        if (status == 0 || tries == BUSY_TRIES || (answer != 429 && answer != 503))
            return status;
        sleep(1);
    }
}

/* Bounds go in whole seconds, a little wide; add_points applies the exact ones. */
static int ask(Reader *reader, const char *target, const char *node, AnswerReader take,
               Error *error)
{
    char start[24];
    char end[24];
    Text selector = {0};
    snprintf(start, sizeof start, "%lld", (long long)MAX(reader->start / 1000, 1));
    snprintf(end, sizeof end, "%lld", (long long)reader->end / 1000 + 1);
    if (node)
        add_selector(&selector, reader, node);
    const char *const parameters[] = {"start",
                                      start,
                                      "end",
                                      end,
                                      node ? "match[]" : NULL,
                                      text_string(&selector),
                                      "max_rows_per_line",
                                      "10000",
                                      NULL};
    int status = selector.failed ? FAIL_MEMORY(error)
                                 : get_patiently(reader, target, parameters, take, error);
    text_free(&selector);
    return status;
}

/* It goes back from the present, where the samples are, in windows that grow while they are thin.
 * The first window is all of time, which serves a small store in one request. */
static int read_node(Reader *reader, const char *node, Error *error)
{
    const SampleQuery *query = reader->query;
    int64_t now = 1000 * (int64_t)time(NULL) + CLOCK_SKEW_MS;
    int64_t window = MILLISECONDS_LIMIT;
    for (reader->end = query->to; reader->end > query->from;) {
        reader->start = MAX(query->from, MIN(reader->end, now) - window);
        reader->is_overfull = false;
        point_set_free(&reader->points);
        if (ask(reader, "/api/v1/export", node, read_export_line, error) < 0) {
            if (!reader->is_overfull || window == 1)
                return -1;
            window = MIN(window / 2, CAUTIOUS_WINDOW_MS);
            continue;
        }
        if (point_set_deliver(&reader->points, query, error) < 0)
            return -1;
        if (reader->points.count < reader->point_limit / WINDOW_GROWTH / 2)
            window = MIN(window * WINDOW_GROWTH, MILLISECONDS_LIMIT);
        reader->end = reader->start;
    }
    return 0;
}

static int read_nodes_line(void *context, Span line, Error *error)
{
    Reader *reader = context;
    cJSON *answer = cJSON_ParseWithLength(line.at, line.size);
    reader->is_victoria |= span_is(span_of(json_text(answer, "status")), "success");
    JSON_EACH (node, cJSON_GetObjectItem(answer, "data"))
        if (cJSON_IsString(node))
            words_add(&reader->nodes, node->valuestring);
    cJSON_Delete(answer);
    return words_check(&reader->nodes, error);
}

int victoria_read(Server *server, SampleQuery *query, size_t point_limit, Error *error)
{
    Reader reader = {server, query, point_limit, .start = query->from, .end = query->to};
    int status = ask(&reader, "/api/v1/label/node/values", NULL, read_nodes_line, error);
    if (server_last_status(server) == 404)
        status = 0;
    for (size_t i = 0; i < reader.nodes.count && status == 0; i++)
        status = read_node(&reader, reader.nodes.items[i], error);
    words_free(&reader.nodes);
    point_set_free(&reader.points);
    return status < 0 ? -1 : reader.is_victoria;
}
