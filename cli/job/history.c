/* fragsim job history */

#include "base/align.h"
#include "base/folders/manifest.h"
#include "cli/job/job.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "jobs/history/history_folder.h"
#include "plots/reports/history/tables.h"

typedef struct {
    JobSettings job;
    const char *out;
    ResultSettings results;
} Settings;

static const Option options[] = {
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "write the tables, a workload, a profile, the charts and a report"},
    {0},
};

static bool put_rows(cJSON *parent, const char *key, const Field *fields, const void *records,
                     size_t count, size_t size)
{
    cJSON *array = cJSON_AddArrayToObject(parent, key);
    for (size_t i = 0; array && i < count; i++) {
        cJSON *row = cJSON_CreateObject();
        if (!json_put(array, NULL, row) ||
            !fields_add_json(row, fields, (const char *)records + i * size))
            return false;
    }
    return array;
}

static cJSON *history_json(const JobHistory *history, const Runs *runs)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(json,
                         put_rows(json, "summary", usage_fields, history->usages,
                                  history->usage_count, sizeof(UsageRow)) &&
                             put_rows(json, "predictions", prediction_fields, history->predictions,
                                      history->prediction_count, sizeof(Prediction)) &&
                             json_put(json, "jobs", runs_json(runs, false)));
}

/* The terminal shows the report's own tables, which are made from CSV. */
static int add_tables(Text *out, const JobHistory *history, Error *error)
{
    Text csv[HISTORY_SOURCES] = {{0}};
    Table sources[HISTORY_SOURCES] = {{0}};
    int status = 0;
    job_history_add_csv(history, &csv[HISTORY_SUMMARY], &csv[HISTORY_PREDICTIONS]);
    for (size_t i = 0; status == 0 && i < HISTORY_SOURCES; i++)
        status = table_parse(&sources[i], "history", &csv[i], error);
    for (size_t i = 0; status == 0 && i < HISTORY_TABLES; i++) {
        Text rows = {0};
        if (history_add_rows(&rows, sources, i)) {
            text_add_char(out, '\n');
            align_columns(out, &rows);
        }
        text_free(&rows);
    }
    for (size_t i = 0; i < HISTORY_SOURCES; i++) {
        table_free(&sources[i]);
        text_free(&csv[i]);
    }
    return status;
}

static int write_folder(const Settings *settings, const JobHistory *history, const Runs *runs,
                        const char *root, Error *error)
{
    if (history_write_folder(history, runs, root, settings->out, settings->results.force, error) <
        0)
        return -1;
    Report *report = report_load(settings->out, error);
    int status = report ? results_draw(report, &settings->results, error) : -1;
    report_destroy(report);
    return status;
}

static int print_history(const Settings *settings, const JobHistory *history, const Runs *runs,
                         Error *error)
{
    Text out = {0};
    if (settings->results.json) {
        json_add_and_delete(&out, history_json(history, runs));
        return print_and_free(&out, error);
    }
    LooseTable tables[] = {{.name = "summary.csv"}, {.name = "predictions.csv"}, {0}};
    job_history_add_csv(history, &tables[HISTORY_SUMMARY].csv, &tables[HISTORY_PREDICTIONS].csv);
    if (results_add_tables(&out, manifest_create("job history", span_of("")), tables,
                           &settings->results, error) < 0 ||
        (settings->results.verbose && add_tables(&out, history, error) < 0)) {
        text_free(&out);
        return -1;
    }
    if (settings->out)
        results_add_location(&out, settings->out, &settings->results);
    return print_and_free(&out, error);
}

static int work(Link *link, void *given, const StringList *operands, Error *error)
{
    const Settings *settings = given;
    JobHistory history = {0};
    Runs runs = {0};
    (void)operands;
    cJSON *answer = job_ask(link, "history", NULL, NULL, &runs, error);
    bool done = answer && job_history_sum(&history, &runs, error) == 0 &&
                (!settings->out ||
                 write_folder(settings, &history, &runs, json_text(answer, "root"), error) == 0) &&
                print_history(settings, &history, &runs, error) == 0;
    job_history_free(&history);
    runs_free(&runs);
    cJSON_Delete(answer);
    return done ? 0 : -1;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    ResultSettings *results = &((Settings *)given)->results;
    return figure_formats_parse(&results->figures, &results->formats, error) < 0
               ? EXIT_WRONG_CALL
               : job_perform(work, given, operands, error);
}

const Command command_job_history = {
    .name = "job history",
    .operands = "",
    .operands_are_optional = true,
    .summary = "Sum up the jobs by user, class and month, and set predicted against real times",
    .details =
        "It reads the history of every user under the class file's root whose folder you may "
        "read. --out also exports workload.csv for 'run', profile.csv for --profile, and "
        "jobs.csv, the jobs as they ran.",
    .examples = "  fragsim job history --classes examples/classes.yaml --out results/history\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)},
               {link_options, 0}},
    .run = run_command,
};
