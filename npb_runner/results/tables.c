#include "npb_runner/results/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/table.h"
#include "base/os/path.h"
#include "npb_runner/results/cells.h"
#include "npb_runner/results/roofline.h"

#define CELL_COLUMNS "app,class,placement,ranks,nodes"

enum { MOST_POINTS = 80 }; /* in a series of timeline.csv */

static void add_cell(Text *out, const RunKey *key)
{
    ADD_TEXTS(out, key->app, key->class, key->placement);
    text_format(out, "%d,%d,", key->ranks, key->nodes);
}

static void add_profile_rows(Text *out, const Result *result)
{
    const RunKey *key = &result->key;
    for (int64_t i = 0; i < result->timing.runs; i++) {
        ADD_TEXTS(out, key->app);
        text_format(out, "%d,%d,%d,", key->ranks, key->cores_per_node, key->nodes);
        add_number(out, json_number(result->runs[i], "seconds"));
        ADD_TEXTS(out, key->class, key->source, key->launcher, key->placement);
        text_add(out, result->emulated ? "1" : "0");
        text_format(out, ",%d\n", key->threads);
    }
}

static void add_counter_rows(Text *out, const Result *result)
{
    JSON_EACH (counter, cJSON_GetObjectItem(result->runs[0], "counters")) {
        double mean = result_counter(result, counter->string);
        add_cell(out, &result->key);
        ADD_TEXTS(out, counter->string, json_text(counter, "label"));
        add_number(out, mean);
        ADD_TEXTS(out, isnan(mean) ? json_text(counter, "absent") : "");
        fields_end_row(out);
    }
}

static void add_ceiling_rows(Text *out, const cJSON *runs)
{
    JSON_EACH (run, runs) {
        RunKey key = run_key(run);
        if (!run_is_good(run, KIND_CEILINGS) || roofline_find(runs, &key) != run)
            continue;
        JSON_EACH (ceiling, cJSON_GetObjectItem(run, "ceilings")) {
            ADD_TEXTS(out, key.placement);
            text_format(out, "%d,%d,", key.ranks, key.nodes);
            ADD_TEXTS(out, ceiling->string);
            add_number(out, json_number(ceiling, "rate"));
            fields_end_row(out);
        }
    }
}

static void add_failure_rows(Text *out, const cJSON *runs)
{
    JSON_EACH (run, runs) {
        RunKey key = run_key(run);
        if (run_is_good(run, json_text(run, "kind")))
            continue;
        add_cell(out, &key);
        ADD_TEXTS(out, json_text(run, "kind"), json_text(run, "status"), json_text(run, "reason"),
                  json_text(run, "log"));
        fields_end_row(out);
    }
}

/* Means over the nodes, and over as many samples as keep the series short. */
static void add_series(Text *out, const RunKey *key, const Table *samples, const char *metric)
{
    struct {
        double time, value, count;
    } points[MOST_POINTS] = {{0}};
    double last = 1;
    for (size_t row = 0; row < samples->rows; row++)
        last = fmax(last, table_number(samples, row, "sample"));
    for (size_t row = 0; row < samples->rows; row++) {
        double point = (table_number(samples, row, "sample") - 1) / ceil(last / MOST_POINTS);
        double value = table_number(samples, row, metric);
        if (isnan(value) || !(point >= 0 && point < MOST_POINTS))
            continue;
        points[(size_t)point].time += table_number(samples, row, "time");
        points[(size_t)point].value += value;
        points[(size_t)point].count++;
    }
    for (size_t i = 0; i < MOST_POINTS; i++)
        if (points[i].count > 0) {
            add_cell(out, key);
            ADD_TEXTS(out, metric);
            add_number(out, points[i].time / points[i].count);
            add_number(out, points[i].value / points[i].count);
            fields_end_row(out);
        }
}

/* Of the run whose time is nearest the mean. Samples that someone has deleted cost a figure only.
 */
static void add_timeline_rows(Text *out, const char *folder, const Result *result)
{
    const cJSON *run = result->runs[0];
    Path path;
    Table samples = {0};
    Error unused;
    for (int64_t i = 1; i < result->timing.runs; i++)
        if (fabs(json_number(result->runs[i], "seconds") - result->timing.seconds) <
            fabs(json_number(run, "seconds") - result->timing.seconds))
            run = result->runs[i];
    if (path_format(&path, &unused, "%s/%s", folder, json_text(run, "samples")) == 0 &&
        table_read(&samples, path.text, &unused) == 0)
        JSON_EACH (counter, cJSON_GetObjectItem(run, "counters"))
            add_series(out, &result->key, &samples, counter->string);
    table_free(&samples);
}

enum { PROFILE, SUMMARY, COUNTERS, TIMELINE, CEILINGS, FAILURES, TABLE_COUNT };

static const TableHead tables[TABLE_COUNT] = {
    {"profile.csv",
     "app,ranks,cores_per_node,nodes,seconds,class,source,launcher,placement,emulated,threads\n"},
    {"summary.csv", ""},
    {"counters.csv", CELL_COLUMNS ",metric,label,mean,absent\n"},
    {"timeline.csv", CELL_COLUMNS ",metric,time,value\n"},
    {"ceilings.csv", "placement,ranks,nodes,ceiling,rate\n"},
    {"failures.csv", CELL_COLUMNS ",kind,status,reason,log\n"},
};

int calibration_tables_write(Folder *folder, const char *path, const Results *results,
                             const cJSON *runs, Error *error)
{
    Text *out[TABLE_COUNT];
    if (open_tables(folder, tables, TABLE_COUNT, out, error) < 0)
        return -1;
    fields_add_keys(out[SUMMARY], result_fields, "");
    fields_end_row(out[SUMMARY]);
    for (size_t i = 0; i < results->count; i++) {
        const Result *result = &results->items[i];
        bool is_widest = i + 1 == results->count || !result[1].verdict;
        add_profile_rows(out[PROFILE], result);
        fields_add_cells(out[SUMMARY], result_fields, result);
        fields_end_row(out[SUMMARY]);
        add_counter_rows(out[COUNTERS], result);
        if (!result->verdict || is_widest)
            add_timeline_rows(out[TIMELINE], path, result);
    }
    add_ceiling_rows(out[CEILINGS], runs);
    add_failure_rows(out[FAILURES], runs);
    return 0;
}
