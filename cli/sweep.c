/* fragsim sweep */
#include <stdlib.h>

#include "base/number.h"
#include "base/os/cpu.h"
#include "base/os/path.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/sweep_slurm.h"
#include "cli/terminal.h"
#include "study/advice/question.h"
#include "study/sweep/folder.h"

enum { MOST_CELLS_PRINTED = 60 };

typedef struct {
    const char *out, *shard_text, *tolerance;
    Shard shard;
    bool merge;
    int64_t threads;
    ResultSettings results;
    SlurmSettings slurm;
    StringList plugin_files;
    const Plugins *plugins;
} Settings;

static const Option options[] = {
    {"threads", OPTION_INTEGER, offsetof(Settings, threads), "N",
     "the number of threads (default: the CPUs that the process may use)", .least = 1,
     .most = 4096},
    {"shard", OPTION_TEXT, offsetof(Settings, shard_text), "K/N",
     .help = "split the runs into N parts and do only part K; --merge joins the parts"},
    {"merge", OPTION_FLAG, offsetof(Settings, merge),
     .help = "write the results from the shards' runs in the folder"},
    {"tolerance", OPTION_TEXT, offsetof(Settings, tolerance), "PERCENT",
     .help = "how much worse a recommended setting may make another metric or a group of jobs "
             "(default: the study's, or 10)"},
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "the result folder (default: results/ and the study's name)"},
    PLUGIN_OPTION(offsetof(Settings, plugin_files)),
    {0},
};

static void warn_of_kills(const SweepResult *result)
{
    size_t cells = 0;
    for (size_t i = 0; i < result->cell_count; i++)
        cells += result->cells[i].killed_by_widening > 0;
    if (cells)
        warn("widening killed jobs at their time limits in %zu of %zu cells; summary.csv counts "
             "them in killed_by_widening",
             cells, result->cell_count);
}

static void warn_of_plugins(const Study *study, const Plugins *plugins)
{
    Text lines = {0};
    if (!study_chooses_plugins(study))
        surprises_of_unchosen_plugins(&lines, plugins, true);
    warn_each(&lines);
    text_free(&lines);
}

static int simulate(const Settings *settings, const Study *study, SweepResult *result, Error *error)
{
    Progress progress = progress_begin();
    SweepOptions sweep = {settings->threads ? (size_t)settings->threads : cpu_allowed_count(),
                          settings->shard, settings->merge, progress_show, &progress};
    int status =
        sweep_into_folder(study, &sweep, settings->out, settings->results.force, result, error);
    progress_end(&progress);
    if (status < 0)
        return -1;
    warn_of_reading(&study->sources.workload,
                    block_has_clusters(study->blocks)
                        ? 1
                        : (int64_t)study->blocks->axes[REPLAY_OPTION(cores_per_node)].values[0]);
    warn_of_unused(&study->sources, (SourceUses){study_has_mode(study, replay_spreads),
                                                 study_has_mode(study, replay_coschedules),
                                                 block_has_clusters(study->blocks)});
    warn_of_plugins(study, settings->plugins);
    warn_of_kills(result);
    if (result->why_unfragmented)
        warn("no job was fragmented: %s", result->why_unfragmented);
    return 0;
}

static bool add_count(cJSON *json, SweepCount count)
{
    return json_put_real(json, "runs", (double)count.runs) &&
           json_put_real(json, "kept_runs", (double)count.kept);
}

static int print_shard(const Settings *settings, SweepCount count, Error *error)
{
    Text out = {0};
    if (settings->results.json) {
        cJSON *json = cJSON_CreateObject();
        json_add_and_delete(
            &out, json_if_whole(json, json_put_text(json, "folder", settings->out) &&
                                          json_put_text(json, "shard", settings->shard_text) &&
                                          add_count(json, count)));
    } else {
        text_format(&out,
                    "Shard %s is done: %zu run%s, of which %zu were there already.\nWhen all are "
                    "done, add --merge in place of --shard.\n",
                    settings->shard_text, count.runs, plural((int64_t)count.runs), count.kept);
    }
    return print_and_free(&out, error);
}

static cJSON *result_json(const Settings *settings, const SweepResult *result, const Answer *answer)
{
    const Conclusion *found = &result->conclusion;
    cJSON *json = cJSON_CreateObject();
    bool whole =
        cJSON_AddStringToObject(json, "folder", settings->out) &&
        cJSON_AddStringToObject(json, "answer", text_string(&answer->headline)) &&
        json_put_text(json, "advice", answer->advice.size ? text_string(&answer->advice) : NULL) &&
        (answer->class_lines.size
             ? cJSON_AddStringToObject(json, "class_lines", text_string(&answer->class_lines))
             : cJSON_AddNullToObject(json, "class_lines")) &&
        json_put(json, "decision",
                 found->decision ? cJSON_Duplicate(found->decision, true) : cJSON_CreateNull()) &&
        json_put(json, "ways",
                 found->ways ? cJSON_Duplicate(found->ways, true) : cJSON_CreateArray()) &&
        add_count(json, result->count);
    cJSON *cells = cJSON_AddArrayToObject(json, "cells");
    for (size_t i = 0; whole && i < result->cell_count; i++) {
        cJSON *cell = cell_json(&result->cells[i]);
        whole =
            json_put(cells, NULL, cell) &&
            (!result->what_ifs || json_put(cell, "what_if", what_if_json(&result->what_ifs[i])));
    }
    return json_if_whole(json, whole);
}

static int print_result(const Settings *settings, const SweepResult *result, const Report *report,
                        Error *error)
{
    Text out = {0};
    if (settings->results.json) {
        json_add_and_delete(&out, result_json(settings, result, &report->answer));
        return print_and_free(&out, error);
    }
    results_add_report(&out, report, &settings->results);
    if (settings->results.verbose && result->cell_count <= MOST_CELLS_PRINTED) {
        text_add_char(&out, '\n');
        cells_add_table(&out, result->cells, result->cell_count);
    }
    results_add_location(&out, settings->out, &settings->results);
    return print_and_free(&out, error);
}

static int conclude(const Settings *settings, const SweepResult *result, Error *error)
{
    if (settings->shard.count)
        return print_shard(settings, result->count, error);
    Report *report = report_load(settings->out, error);
    int status = report ? results_draw(report, &settings->results, error) : -1;
    if (status == 0)
        status = print_result(settings, result, report, error);
    report_destroy(report);
    return status;
}

static int read_tolerance(const Settings *settings, double *tolerance, Error *error)
{
    return settings->tolerance
               ? option_set(tolerance_options, tolerance, settings->tolerance, "--tolerance", error)
               : 0;
}

static int perform(const Settings *settings, const char *path, Error *error)
{
    Study study;
    SweepResult result = {0};
    int status = study_read(&study, path, settings->plugins, error) < 0 ||
                         read_tolerance(settings, &study.tolerance, error) < 0 ||
                         simulate(settings, &study, &result, error) < 0
                     ? -1
                     : conclude(settings, &result, error);
    sweep_result_free(&result);
    study_free(&study);
    return status;
}

static int read_shard(Settings *settings, Error *error)
{
    Shard *shard = &settings->shard;
    if (settings->merge && (settings->shard_text || settings->results.force))
        return FAIL(error,
                    "--merge only joins the shards that are there, so --%s has no meaning with it",
                    settings->shard_text ? "shard" : "force");
    if (!settings->shard_text)
        return 0;
    Span rest = span_of(settings->shard_text);
    if (number_parse_integer(span_take_until(&rest, '/'), &shard->number) == NUMBER_OK &&
        number_parse_integer(rest, &shard->count) == NUMBER_OK && shard->number >= 1 &&
        shard->number <= shard->count && shard->count <= RUN_LIMIT)
        return 0;
    return FAIL(error, "--shard is '%s'; expected K/N with K from 1 to N, such as 2/8",
                span_excerpt(span_of(settings->shard_text)).text);
}

static void take_plugins(void *settings, const Plugins *plugins)
{
    ((Settings *)settings)->plugins = plugins;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    const char *path = operands->items[0];
    Span name = path_stem(path);
    Path out;
    if (read_shard(&settings, error) < 0 || read_tolerance(&settings, &(double){0}, error) < 0 ||
        figure_formats_parse(&settings.results.figures, &settings.results.formats, error) < 0 ||
        path_format(&out, error, "results/%.*s", (int)name.size, name.at) < 0)
        return EXIT_WRONG_CALL;
    if (!settings.out)
        settings.out = out.text;
    if (settings.slurm.is_on) {
        SlurmSweep sweep = {path, settings.out, settings.threads, &settings.results,
                            settings.plugins};
        int all_done = sweep_on_slurm(&sweep, &settings.slurm, error);
        if (all_done <= 0)
            return exit_code_of(all_done);
        settings.merge = true;
    }
    return exit_code_of(perform(&settings, path, error));
}

const Command command_sweep = {
    .name = "sweep",
    .operands = "STUDY.yaml",
    .most_operands = 1,
    .summary = "Run a grid of replays, with statistics, figures and a report",
    .details = "The study file is YAML. Its 'workload' is 'trace: FILE', 'mix: {jobs: 100}' or "
               "'lublin: {jobs: 10000}'. The options of 'fragsim run' are keys too, with _ for -. "
               "Each holds a value, a list or a range such as {from: 11, to: 128, step: 1}, and "
               "every combination is replayed. The other keys are 'repeats', 'window', "
               "'window_method', 'resample', 'metric', 'baseline' and 'also'. After an "
               "interruption, the same command continues where it stopped.",
    .examples = "  fragsim sweep examples/original.yaml\n"
                "  fragsim sweep examples/log.yaml --out results/my-log --figure-format pdf\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)},
               {slurm_options, offsetof(Settings, slurm)}},
    .check_given = check_slurm_options,
    .take_plugins = take_plugins,
    .run = run_command,
};
