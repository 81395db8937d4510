#include "npb_runner/records/rank_samples.h"

#include <math.h>
#include <stdlib.h>

#include "base/io/csv.h"
#include "base/io/output.h"

typedef struct {
    double sum, weight;
} Mean;

typedef struct {
    const RankRecords *ranks;
    const cJSON *metrics;
    size_t columns; /* the time, and then the metrics */
    Mean *overall;  /* by column */
    Mean *cells;    /* of one node, by sample and column */
    size_t most_samples;
} Merge;

static void mean_add(Mean *mean, double value, double weight)
{
    mean->sum += value * weight;
    mean->weight += weight;
}

/* A value counts for as long as its interval was: a rank's last one may be a moment. */
static void add_rank(Merge *merge, const cJSON *record)
{
    Mean *cells = merge->cells;
    double before = 0;
    JSON_EACH (row, cJSON_GetObjectItem(record, "samples")) {
        double now = row->child ? row->child->valuedouble : before;
        size_t column = 0;
        JSON_EACH (value, row) {
            if (column < merge->columns && cJSON_IsNumber(value)) {
                mean_add(&cells[column], value->valuedouble, now - before);
                mean_add(&merge->overall[column], value->valuedouble, now - before);
            }
            column++;
        }
        before = now;
        cells += merge->columns;
    }
}

static void add_rows(Text *out, Merge *merge, int32_t node, const char *host)
{
    Mean *cell = merge->cells;
    for (size_t sample = 0; sample < merge->most_samples && cell->weight > 0; sample++) {
        text_format(out, "%d,", node);
        csv_add_text(out, host);
        text_format(out, ",%zu", sample + 1);
        for (size_t column = 0; column < merge->columns; column++, cell++) {
            text_add_char(out, ',');
            if (cell->weight > 0)
                text_format(out, "%.10g", cell->sum / cell->weight);
        }
        text_add_char(out, '\n');
    }
}

static void add_node(Text *out, Merge *merge, int32_t node)
{
    const RankRecords *ranks = merge->ranks;
    const char *host = "";
    for (size_t i = 0; i < merge->most_samples * merge->columns; i++)
        merge->cells[i] = (Mean){0};
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++)
        if (layout_seat(ranks->layout, rank).node == node) {
            add_rank(merge, ranks->records[rank]);
            host = json_text(ranks->records[rank], "node");
        }
    add_rows(out, merge, node, host);
}

static bool add_counters(const Merge *merge, cJSON *run)
{
    cJSON *counters = cJSON_AddObjectToObject(run, "counters");
    const Mean *mean = merge->overall;
    bool whole = true;
    JSON_EACH (metric, merge->metrics) {
        cJSON *counter = cJSON_AddObjectToObject(counters, metric->string);
        const char *absent = json_text(metric, "absent");
        bool known = (++mean)->weight > 0;
        if (!*absent)
            absent = "the run ended before it could be sampled";
        whole &= json_put_text(counter, "label", json_text(metric, "label")) &&
                 json_put_real(counter, "mean", known ? mean->sum / mean->weight : NAN) &&
                 json_put_text(counter, "absent", known ? NULL : absent);
    }
    return whole;
}

static int write_samples(Merge *merge, const char *path, Error *error)
{
    Text out = {0};
    text_add(&out, "node,host,sample,time");
    JSON_EACH (metric, merge->metrics)
        text_format(&out, ",%s", metric->string);
    text_add_char(&out, '\n');
    for (int32_t node = 0; node < merge->ranks->layout.nodes; node++)
        add_node(&out, merge, node);
    int status = output_write_file(path, &out, error);
    text_free(&out);
    return status;
}

int rank_samples_merge(const RankRecords *ranks, const char *path, cJSON *run, Error *error)
{
    Merge merge = {ranks, .metrics = cJSON_GetObjectItem(ranks->records[0], "metrics")};
    merge.columns = 1 + (size_t)cJSON_GetArraySize(merge.metrics);
    for (int32_t rank = 0; rank < ranks->layout.ranks; rank++) {
        size_t samples =
            (size_t)cJSON_GetArraySize(cJSON_GetObjectItem(ranks->records[rank], "samples"));
        merge.most_samples = MAX(merge.most_samples, samples);
    }
    merge.overall = calloc((1 + merge.most_samples) * merge.columns, sizeof(Mean));
    if (!merge.overall)
        return FAIL_MEMORY(error);
    merge.cells = merge.overall + merge.columns;
    int status = write_samples(&merge, path, error);
    if (status == 0 && !add_counters(&merge, run))
        status = FAIL_MEMORY(error);
    free(merge.overall);
    return status;
}
