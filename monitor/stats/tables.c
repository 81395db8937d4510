#include "monitor/stats/tables.h"

#include <string.h>

#include <math.h>

#include "base/io/csv.h"

/* Each of a group's tags is made printable, and cut short, on its own. */
static cJSON *key_json(const char *group)
{
    Text key = {0};
    for (Span rest = span_of(group); rest.size;) {
        text_add(&key, tag_text(span_take_until(&rest, '/')).text);
        if (rest.at[-1] == '/')
            text_add_char(&key, '/');
    }
    cJSON *json = key.failed ? NULL : cJSON_CreateString(text_string(&key));
    text_free(&key);
    return json;
}

/* Writes an element of a long JSON value and deletes it, so that the whole is never in memory. */
static int write_element(Output *output, size_t index, const char *key, cJSON *value, Error *error)
{
    Text *out = output_text(output);
    cJSON *name = key ? key_json(key) : NULL;
    char *printed_name = name ? cJSON_PrintUnformatted(name) : NULL;
    char *printed = value ? cJSON_PrintUnformatted(value) : NULL;
    out->failed |= !printed || (key && !printed_name);
    if (printed)
        text_format(out, "%s\n%s%s%s", index ? "," : "", printed_name ? printed_name : "",
                    key ? ":" : "", printed);
    cJSON_free(printed);
    cJSON_free(printed_name);
    cJSON_Delete(name);
    cJSON_Delete(value);
    return output_drain(output, error);
}

static cJSON *group_json(const SampleSummary *summary, size_t group)
{
    const SummaryFacts *facts = sample_summary_facts(summary);
    cJSON *json = cJSON_CreateObject();
    bool whole = true;
    for (size_t i = 0; i < facts->shown_count; i++) {
        const char *name = catalog_name(sample_summary_metrics(summary), facts->shown[i]);
        Distribution values = sample_summary_distribution(summary, group, facts->shown[i]);
        if (values.count)
            whole &=
                fields_add_json(cJSON_AddObjectToObject(json, name), distribution_fields, &values);
    }
    return json_if_whole(json, whole);
}

int summary_write_json(Output *output, const SampleSummary *summary, Error *error)
{
    size_t groups = sample_summary_facts(summary)->groups;
    text_add(output_text(output), "{");
    for (size_t i = 0; i < groups; i++)
        if (write_element(output, i, sample_summary_group(summary, i), group_json(summary, i),
                          error) < 0)
            return -1;
    text_add(output_text(output), groups ? "\n}\n" : "}\n");
    return 0;
}

int ranking_write_json(Output *output, const RankedGroup *rows, size_t count, Error *error)
{
    text_add(output_text(output), "[");
    for (size_t i = 0; i < count; i++) {
        cJSON *json = cJSON_CreateObject();
        bool whole = fields_add_json(json, ranked_group_fields, &rows[i]);
        if (write_element(output, i, NULL, json_if_whole(json, whole), error) < 0)
            return -1;
    }
    text_add(output_text(output), count ? "\n]\n" : "]\n");
    return 0;
}

static int write_summary_csv(Output *output, const SampleSummary *summary, Error *error)
{
    const SummaryFacts *facts = sample_summary_facts(summary);
    Text *out = output_text(output);
    text_add(out, "group,metric,");
    fields_add_keys(out, distribution_fields, "");
    fields_end_row(out);
    for (size_t group = 0; group < facts->groups; group++) {
        for (size_t i = 0; i < facts->shown_count; i++) {
            Distribution values = sample_summary_distribution(summary, group, facts->shown[i]);
            if (!values.count)
                continue;
            csv_add_text(out, sample_summary_group(summary, group));
            text_format(out, ",%s,",
                        catalog_name(sample_summary_metrics(summary), facts->shown[i]));
            fields_add_cells(out, distribution_fields, &values);
            fields_end_row(out);
        }
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}

static void add_outliers(Text *out, const Outliers *outliers)
{
    const Tail *low = &outliers->low;
    const Tail *high = &outliers->high;
    text_format(out, "%.12g,%.12g,%lld,%lld,", low->whisker, high->whisker, (long long)low->count,
                (long long)high->count);
    for (size_t i = 0; i < low->shown_count; i++)
        text_format(out, "%s%.12g", i ? " " : "", low->shown[i]);
    for (size_t i = 0; i < high->shown_count; i++)
        text_format(out, "%s%.12g", i || low->shown_count ? " " : "",
                    high->shown[high->shown_count - 1 - i]);
    text_add_char(out, '\n');
}

/* A distribution without outliers has no row: its whiskers are its extremes. */
static int write_outliers_csv(Output *output, const SampleSummary *summary, Error *error)
{
    const SummaryFacts *facts = sample_summary_facts(summary);
    Text *out = output_text(output);
    text_add(out, "group,metric,low_whisker,high_whisker,low_outliers,high_outliers,shown\n");
    for (size_t group = 0; group < facts->groups; group++) {
        for (size_t i = 0; i < facts->shown_count; i++) {
            Outliers outliers = sample_summary_outliers(summary, group, facts->shown[i]);
            if (!outliers.low.count && !outliers.high.count)
                continue;
            csv_add_text(out, sample_summary_group(summary, group));
            text_format(out, ",%s,",
                        catalog_name(sample_summary_metrics(summary), facts->shown[i]));
            add_outliers(out, &outliers);
        }
        if (output_drain(output, error) < 0)
            return -1;
    }
    return 0;
}

static void add_labels_and_totals(Text *labels, Text *totals, const SampleSummary *summary)
{
    const SummaryFacts *facts = sample_summary_facts(summary);
    const MetricCatalog *metrics = sample_summary_metrics(summary);
    text_add(labels, "metric,label\n");
    for (size_t i = 0; i < facts->shown_count; i++) {
        text_format(labels, "%s,", catalog_name(metrics, facts->shown[i]));
        csv_add_text(labels, metrics->labels[facts->shown[i]]);
        text_add_char(labels, '\n');
    }
    text_format(totals, "read,kept,tolerance\n%lld,%lld,%.12g\n", (long long)facts->read,
                (long long)facts->kept, facts->tolerance);
}

void summary_add_small_tables(Text *ranking, Text *labels, Text *totals,
                              const SampleSummary *summary, const RankedGroup *rows)
{
    fields_add_keys(ranking, ranked_group_fields, "");
    fields_end_row(ranking);
    for (size_t i = 0; i < sample_summary_facts(summary)->groups; i++) {
        fields_add_cells(ranking, ranked_group_fields, &rows[i]);
        fields_end_row(ranking);
    }
    add_labels_and_totals(labels, totals, summary);
}

int summary_fill_folder(Folder *folder, const SampleSummary *summary, const RankedGroup *rows,
                        Error *error)
{
    enum { JSON, CSV, RANKING, LABELS, TOTALS, OUTLIERS, FILES };
    static const char *const names[FILES] = {"summary.json", "summary.csv", "ranking.csv",
                                             "metrics.csv",  "totals.csv",  "outliers.csv"};
    Output *files[FILES];
    for (size_t i = 0; i < FILES; i++)
        if (!(files[i] = folder_add(folder, names[i], error)))
            return -1;
    summary_add_small_tables(output_text(files[RANKING]), output_text(files[LABELS]),
                             output_text(files[TOTALS]), summary, rows);
    if (summary_write_json(files[JSON], summary, error) < 0 ||
        write_outliers_csv(files[OUTLIERS], summary, error) < 0)
        return -1;
    return write_summary_csv(files[CSV], summary, error);
}

static void add_headings(Text *out, const Field *fields)
{
    for (; fields->key; fields++)
        text_format(out, "\t%s", fields->label);
    text_add_char(out, '\n');
}

/* The metrics span many orders of size, which fixed decimals would not show. */
static void add_cells(Text *out, const Field *fields, const void *record)
{
    for (; fields->key; fields++) {
        const double *real = (const void *)((const char *)record + fields->offset);
        text_add_char(out, '\t');
        if (fields->kind != FIELD_REAL || !isfinite(*real))
            field_add_readable(out, fields, record);
        else
            text_format(out, fabs(*real) >= 1000 && fabs(*real) < 1e12 ? "%.0f" : "%.3g", *real);
    }
    text_add_char(out, '\n');
}

static bool is_among(const char *group, const RankedGroup *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(rows[i].group, group) == 0)
            return true;
    return false;
}

void summary_add_rows(Text *out, const SampleSummary *summary, const RankedGroup *rows,
                      size_t count, const char *by)
{
    const SummaryFacts *facts = sample_summary_facts(summary);
    text_format(out, "By %s", by);
    add_headings(out, distribution_fields);
    for (size_t group = 0; group < facts->groups; group++) {
        if (!is_among(sample_summary_group(summary, group), rows, count))
            continue;
        text_format(out, "%s\n", span_excerpt(span_of(sample_summary_group(summary, group))).text);
        for (size_t i = 0; i < facts->shown_count; i++) {
            Distribution values = sample_summary_distribution(summary, group, facts->shown[i]);
            if (!values.count)
                continue;
            text_format(out, "  %s", sample_summary_metrics(summary)->labels[facts->shown[i]]);
            add_cells(out, distribution_fields, &values);
        }
    }
}

void ranking_add_rows(Text *out, const RankedGroup *rows, size_t count, const char *by)
{
    text_format(out, "By %s", by);
    add_headings(out, ranked_group_fields + 1);
    for (size_t i = 0; i < count; i++) {
        field_add_readable(out, ranked_group_fields, &rows[i]);
        add_cells(out, ranked_group_fields + 1, &rows[i]);
    }
}
