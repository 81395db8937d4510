/* InfluxDB answers a chunked query with a line of JSON for each chunk, and a row is a sample. */
#include <math.h>

#include "base/io/json.h"
#include "monitor/store/server_read.h"

/* Its clock ends in 2262. */
#define LAST_MILLISECOND (INT64_MAX / 1000000 - 1)

typedef struct {
    SampleQuery *query;
    const char *name;
} Reader;

typedef struct {
    int metrics[METRIC_LIMIT]; /* of the columns after the time */
    size_t count;
} Columns;

static int read_columns(const Reader *reader, const cJSON *names, Columns *columns, Error *error)
{
    const cJSON *name = cJSON_GetArrayItem(names, 1);
    for (; cJSON_IsString(name) && columns->count < METRIC_LIMIT; name = name->next) {
        int metric = catalog_add(reader->query->metrics, span_of(name->valuestring), error);
        if (metric < 0)
            return FAIL_HERE(error, reader->name, 0);
        columns->metrics[columns->count++] = metric;
    }
    return 0;
}

static int read_row(const Reader *reader, const cJSON *row, const Columns *columns, Sample sample,
                    Error *error)
{
    MetricValue readings[METRIC_LIMIT];
    const cJSON *cell = cJSON_GetArrayItem(row, 0);
    if (!cJSON_IsNumber(cell) || fabs(cell->valuedouble) > LAST_MILLISECOND)
        return FAIL_AT(error, reader->name, 0, "a row of the answer does not start with a time");
    sample.milliseconds = llrint(cell->valuedouble);
    sample.readings = readings;
    for (size_t i = 0; i < columns->count && (cell = cell->next); i++)
        if (cJSON_IsNumber(cell) && isfinite(cell->valuedouble))
            readings[sample.count++] =
                (MetricValue){(uint32_t)columns->metrics[i], cell->valuedouble};
    return query_deliver(reader->query, &sample, error);
}

static int read_series(const Reader *reader, const cJSON *series, Error *error)
{
    Columns columns = {.count = 0};
    Span name = span_of(json_text(series, "name"));
    span_take(&name, MEASUREMENT_PREFIX);
    Sample sample = {.kind = sample_kind_of(name)};
    if (sample.kind == SAMPLE_KINDS)
        return 0;
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++) {
        const char *value = json_text(cJSON_GetObjectItem(series, "tags"), sample_tag_name(tag));
        sample.tags[tag] = *value ? value : NULL;
    }
    if (read_columns(reader, cJSON_GetObjectItem(series, "columns"), &columns, error) < 0)
        return -1;
    JSON_EACH (row, cJSON_GetObjectItem(series, "values"))
        if (read_row(reader, row, &columns, sample, error) < 0)
            return -1;
    return 0;
}

/* A query's failure comes with the status 200. */
static int read_chunk(const Reader *reader, const cJSON *chunk, Error *error)
{
    const cJSON *result = cJSON_GetArrayItem(cJSON_GetObjectItem(chunk, "results"), 0);
    const char *complaint = json_text(result ? result : chunk, "error");
    if (*complaint)
        return FAIL_AT(error, reader->name, 0, "%s", tag_text(span_of(complaint)).text);
    if (!result)
        return FAIL_AT(error, reader->name, 0,
                       "the answer is neither VictoriaMetrics' nor InfluxDB's");
    JSON_EACH (series, cJSON_GetObjectItem(result, "series"))
        if (read_series(reader, series, error) < 0)
            return -1;
    return 0;
}

static int read_line(void *reader, Span line, Error *error)
{
    cJSON *chunk = cJSON_ParseWithLength(line.at, line.size);
    int status = read_chunk(reader, chunk, error);
    cJSON_Delete(chunk);
    return status;
}

static int read_kind(Server *server, SampleQuery *query, size_t kind, Error *error)
{
    Text database = {0};
    Text statement = {0};
    server_add_database(&database, server);
    text_format(&statement,
                "SELECT * FROM " MEASUREMENT_PREFIX "%s WHERE time >= %lldms AND time < %lldms "
                "GROUP BY *",
                sample_kind_name(kind), (long long)MIN(query->from, LAST_MILLISECOND),
                (long long)MIN(query->to, LAST_MILLISECOND));
    const char *const parameters[] = {"db",         text_string(&database),
                                      "q",          text_string(&statement),
                                      "epoch",      "ms",
                                      "chunked",    "true",
                                      "chunk_size", "1000",
                                      NULL};
    Reader reader = {query, server_url(server)->base.text};
    int status = database.failed || statement.failed
                     ? FAIL_MEMORY(error)
                     : server_get(server, "/query", parameters, read_line, &reader, error);
    text_free(&database);
    text_free(&statement);
    return status;
}

int influx_read(Server *server, SampleQuery *query, Error *error)
{
    for (size_t kind = 0; kind < SAMPLE_KINDS; kind++)
        if ((kind == SAMPLE_PROCESS || !query->only_processes) &&
            read_kind(server, query, kind, error) < 0)
            return -1;
    return 0;
}
