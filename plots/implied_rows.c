#include "plots/implied_rows.h"

#include <math.h>
#include <string.h>

#include "base/folders/manifest.h"
#include "base/io/table.h"
#include "base/os/path.h"

enum { TIMELINE_BINS = 320, WAIT_GROUPS = 6, WAIT_QUANTILES = 201 }; /* as that release had them */
enum { MOST_LEADERS = 10 };
enum { JSON_LIMIT = 64 << 20 };

typedef struct {
    const char *path;
    const cJSON *manifest;
} Results;

/* One that cannot be read has no rows, and so implies nothing. */
static Table read_table(Results results, const char *name)
{
    Table table = {0};
    Path path;
    Error unused;
    if (path_format(&path, &unused, "%s/%s", results.path, name) < 0 ||
        table_read(&table, path.text, &unused) < 0)
        table_free(&table);
    return table;
}

/* Over the rows that have `value` for `key`; over all with a NULL key. */
static double sum_of(const Table *table, const char *column, const char *key, const char *value)
{
    double sum = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!key || table_is(table, row, key, value))
            sum += fmax(table_number(table, row, column), 0);
    return sum;
}

static double total_in(Results results, const char *name, const char *column)
{
    Table table = read_table(results, name);
    double total = sum_of(&table, column, NULL, NULL);
    table_free(&table);
    return total;
}

static double first_in(Results results, const char *name, const char *column)
{
    Table table = read_table(results, name);
    double first = table.rows ? fmax(table_number(&table, 0, column), 0) : 0;
    table_free(&table);
    return first;
}

static double rows_in(Results results, const char *name)
{
    Table table = read_table(results, name);
    size_t rows = table.rows;
    table_free(&table);
    return (double)rows;
}

static cJSON *read_summary_json(Results results)
{
    Path path;
    Text text = {0};
    Error unused;
    bool is_read = path_format(&path, &unused, "%s/summary.json", results.path) == 0 &&
                   input_read_file(path.text, &text, JSON_LIMIT, &unused) == 0;
    cJSON *summary = is_read ? cJSON_Parse(text_string(&text)) : NULL;
    text_free(&text);
    return summary;
}

static double timeline_bins(Results results)
{
    (void)results;
    return TIMELINE_BINS;
}

static double wait_groups(Results results)
{
    (void)results;
    return WAIT_GROUPS;
}

static double wait_quantiles(Results results)
{
    return first_in(results, "recorded.csv", "jobs") > 0 ? WAIT_QUANTILES : 0;
}

/* A replay that fragments has the row of `off` after its own, and its curves. */
static double replays_of_run(Results results)
{
    return 1 + manifest_lists(results.manifest, "curves.csv");
}

static double jobs_of_run(Results results)
{
    return first_in(results, "summary.csv", "jobs");
}

/* Each job has a box or several, unless there are too many to draw. */
static double boxes_for(Results results, const char *summary)
{
    return manifest_lists(results.manifest, "occupancy.csv") ? 0
                                                             : first_in(results, summary, "jobs");
}

static double boxes_of_run(Results results)
{
    return boxes_for(results, "summary.csv");
}

static double boxes_of_example(Results results)
{
    return boxes_for(results, "example.csv");
}

static double replays_of_example(Results results)
{
    Table timeline = read_table(results, "timeline.csv");
    bool has_off = timeline.rows && *table_text(&timeline, 0, "off_allocated");
    table_free(&timeline);
    return 1 + has_off;
}

static double runs_of_sweep(Results results)
{
    return total_in(results, "summary.csv", "repeats");
}

static double cells_of_sweep(Results results)
{
    Table runs = read_table(results, "runs.csv");
    double cells = sum_of(&runs, "repeat", "repeat", "1");
    table_free(&runs);
    return cells;
}

/* The hours of the day come last, and hold every job. */
static double bins_of_inspection(Results results)
{
    Table bins = read_table(results, "histograms.csv");
    bool is_short = sum_of(&bins, "jobs", "histogram", "hours") < jobs_of_run(results);
    double rows = (double)bins.rows + is_short;
    table_free(&bins);
    return rows;
}

/* The users come first. Of several logs, some may only number their users, who are not listed. */
static double leaders_of_inspection(Results results)
{
    Table leaders = read_table(results, "leaders.csv");
    bool has_users = leaders.rows && table_is(&leaders, 0, "tag", "user");
    table_free(&leaders);
    return has_users && first_in(results, "summary.csv", "files") == 1
               ? fmin(first_in(results, "summary.csv", "users"), MOST_LEADERS)
               : 0;
}

/* Each object that has a load is a row, be it a machine, their total or a month. */
static double count_periods(const cJSON *value)
{
    double count = cJSON_IsObject(value) && cJSON_HasObjectItem(value, "load");
    JSON_EACH (child, value)
        count += count_periods(child);
    return count;
}

static double periods_of_indicators(Results results)
{
    cJSON *summary = read_summary_json(results);
    double periods = count_periods(summary);
    cJSON_Delete(summary);
    return periods;
}

static double groups_of_samples(Results results)
{
    cJSON *summary = read_summary_json(results);
    double groups = cJSON_GetArraySize(summary);
    cJSON_Delete(summary);
    return groups;
}

static double spreads_of_samples(Results results)
{
    cJSON *summary = read_summary_json(results);
    double spreads = 0;
    JSON_EACH (group, summary)
        spreads += cJSON_GetArraySize(group);
    cJSON_Delete(summary);
    return spreads;
}

static double metrics_of_samples(Results results)
{
    cJSON *summary = read_summary_json(results);
    double most = 0;
    JSON_EACH (group, summary)
        most = fmax(most, cJSON_GetArraySize(group));
    cJSON_Delete(summary);
    return most;
}

/* The months come last, and hold every job. */
static double sums_of_history(Results results)
{
    Table sums = read_table(results, "summary.csv");
    bool is_short = sum_of(&sums, "jobs", "by", "month") < sum_of(&sums, "jobs", "by", "all") ||
                    (!sums.rows && rows_in(results, "jobs.csv") > 0);
    double rows = (double)sums.rows + is_short;
    table_free(&sums);
    return rows;
}

/* Both list the same jobs, as they ran and on their fewest nodes. */
static double jobs_of_history(Results results)
{
    return fmax(rows_in(results, "jobs.csv"), rows_in(results, "workload.csv"));
}

/* Each run in the profile is counted in one prediction. */
static double predictions_of_history(Results results)
{
    return rows_in(results, "predictions.csv") +
           (total_in(results, "predictions.csv", "jobs") < rows_in(results, "profile.csv"));
}

static double runs_of_calibration(Results results)
{
    return total_in(results, "summary.csv", "runs");
}

/* Each timed run is counted in one width. */
static double widths_of_calibration(Results results)
{
    return rows_in(results, "summary.csv") +
           (runs_of_calibration(results) < rows_in(results, "profile.csv"));
}

double implied_rows(const char *folder, const cJSON *manifest, const char *name)
{
    static const struct {
        const char *command, *table;
        double (*rows)(Results results);
    } rules[] = {
        {"run", "summary.csv", replays_of_run},
        {"run", "indicators.csv", replays_of_run},
        {"run", "jobs.csv", jobs_of_run},
        {"run", "timeline.csv", timeline_bins},
        {"run", "gantt.csv", boxes_of_run},
        {"run", "recorded.csv", wait_groups},
        {"run", "waits.csv", wait_quantiles},
        {"sweep", "summary.csv", cells_of_sweep},
        {"sweep", "runs.csv", runs_of_sweep},
        {"sweep", "example.csv", replays_of_example},
        {"sweep", "timeline.csv", timeline_bins},
        {"sweep", "gantt.csv", boxes_of_example},
        {"inspect", "histograms.csv", bins_of_inspection},
        {"inspect", "leaders.csv", leaders_of_inspection},
        {"indicators", "summary.csv", periods_of_indicators},
        {"stats", "summary.csv", spreads_of_samples},
        {"stats", "ranking.csv", groups_of_samples},
        {"stats", "metrics.csv", metrics_of_samples},
        {"job history", "summary.csv", sums_of_history},
        {"job history", "jobs.csv", jobs_of_history},
        {"job history", "workload.csv", jobs_of_history},
        {"job history", "predictions.csv", predictions_of_history},
        {"calibrate", "summary.csv", widths_of_calibration},
        {"calibrate", "profile.csv", runs_of_calibration},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].command, json_text(manifest, "command")) == 0 &&
            strcmp(rules[i].table, name) == 0)
            return rules[i].rows((Results){folder, manifest});
    return 0;
}
