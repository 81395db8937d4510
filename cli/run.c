/* fragsim run */
#include <string.h>

#include "base/os/path.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "study/replay/breakdown_output.h"
#include "study/replay/run_folder.h"
#include "study/replay/run_settings.h"
#include "study/replay/surprises.h"

typedef struct {
    RunSettings run;
    const char *jobs, *out;
    StringList plugin_files;
    ResultSettings results;
} Settings;

static const Option options[] = {
    PLUGIN_OPTION(offsetof(Settings, plugin_files)),
    {"jobs", OPTION_TEXT, offsetof(Settings, jobs), "FILE",
     .help = "write the schedule as CSV; - prints it in place of the summary"},
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "write the schedule, summary, figures and report"},
    {0},
};

/* What the command holds while it runs. */
typedef struct {
    Settings *settings;
    Sources sources;
    Pair pair;
    Output *jobs;
    Folder *folder;
} Run;

static bool prints_schedule(const Settings *settings)
{
    return settings->jobs && strcmp(settings->jobs, "-") == 0;
}

static int fail_replacing(const Settings *settings, Error *error)
{
    return FAIL(error, "--jobs %s would replace an input; choose another file", settings->jobs);
}

static void take_plugins(void *settings, const Plugins *plugins)
{
    ((Settings *)settings)->run.sources.plugins = *plugins;
}

static void note_given(void *given_settings, const StringList *given)
{
    Settings *settings = given_settings;
    for (size_t i = 0; i < given->count; i++)
        run_note_given(&settings->run, given->items[i]);
}

/* The answer on extra nodes names the accounts, and checks the waits against the log's. Other
 * replays are spared the memory for that. */
static bool gives_whole_answer(const Settings *settings)
{
    return settings->out || (replay_fragments(&settings->run.replay) && !settings->results.json &&
                             !prints_schedule(settings));
}

/* With another machine, load or policy, the waits are meant to differ from the recorded ones. */
static bool stands_for_log(const Run *run)
{
    const ReplaySettings *replay = &run->settings->run.replay;
    return gives_whole_answer(run->settings) && !run->sources.fitted &&
           !run->settings->run.picks_policy && !replay->nodes && !(replay->load > 0) &&
           !replay->set && !replay->move_partition && !replay->mtbf && !replay->max_time &&
           workload_records_waits(&run->sources.workload);
}

static int check_call(Settings *settings, Error *error)
{
    StringList pairs = {&settings->run.sources.pairs.file, settings->run.sources.pairs.file != NULL,
                        0};
    const StringList *inputs[] = {&settings->run.sources.logs,
                                  &settings->run.sources.profile.sources, &pairs,
                                  &settings->plugin_files};
    if (run_check_options(&settings->run, error) < 0)
        return -1;
    if (prints_schedule(settings) &&
        (settings->run.explain || (settings->run.compare_recorded && !settings->out)))
        return FAIL(error, "--jobs - and --%s both print to standard output; give --jobs a file",
                    settings->run.explain ? "explain" : "compare-recorded");
    if (prints_schedule(settings) && settings->results.json)
        return FAIL(error, "--jobs - and --json both print to standard output; give --jobs a file");
    for (size_t i = 0; settings->jobs && i < COUNT_OF(inputs); i++)
        if (path_is_among(settings->jobs, inputs[i]->items, inputs[i]->count))
            return fail_replacing(settings, error);
    if (read_settings_check(&settings->run.sources.read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static void warn_of_surprises(const Run *run)
{
    Text lines = {0};
    surprises_of_replay(&lines, &run->pair, &run->settings->run.replay, &run->sources);
    surprises_of_fragmenting(&lines, &run->pair, &run->settings->run.replay, &run->sources);
    if (!replay_uses_plugins(&run->settings->run.replay))
        surprises_of_unchosen_plugins(&lines, &run->settings->run.sources.plugins, false);
    warn_each(&lines);
    text_free(&lines);
}

/* Both destinations are opened before the replay, so that a refusal leaves neither written. */
static int open_outputs(Run *run, Machine machine, Error *error)
{
    Settings *settings = run->settings;
    const Words *logs = &run->sources.files.paths; /* with those found in folders */
    if (settings->jobs && (path_is_among(settings->jobs, words_list(logs), logs->count) ||
                           site_files_include(&run->sources.site, settings->jobs)))
        return fail_replacing(settings, error);
    if (settings->out &&
        !(run->folder = folder_create(
              settings->out,
              run_manifest(&run->sources, &settings->run.sources, settings->run.replay, machine),
              settings->results.force, error)))
        return -1;
    if (run->folder)
        sources_protect(&run->sources, &settings->run.sources, run->folder);
    return settings->jobs && !(run->jobs = output_create(settings->jobs, error)) ? -1 : 0;
}

static int write_outputs(Run *run, Error *error)
{
    Settings *settings = run->settings;
    Excerpt name = workload_name(&settings->run.sources);
    if (run->jobs && schedule_csv_write(run->jobs, &run->pair, sources_inputs(&run->sources),
                                        name.text, error) < 0)
        return -1;
    if (run->folder &&
        run_fill_folder(run->folder, &run->pair, &run->sources, name.text, error) < 0)
        return -1;
    if (run->jobs && output_commit(run->jobs, error) < 0)
        return -1;
    return run->folder ? results_draw_folder(settings->out, &settings->results, error) : 0;
}

/* The same words and table that open the report. */
static int add_answer(Text *out, const Run *run, Error *error)
{
    enum { SUMMARY, BREAKDOWN, WHAT_IF, MATCH, RECORDED };
    LooseTable tables[] = {{.name = "summary.csv"},  {.name = "breakdown.csv"},
                           {.name = WHAT_IF_FILE},   {.name = "match.csv"},
                           {.name = "recorded.csv"}, {0}};
    const Pair *pair = &run->pair;
    cJSON *manifest = manifest_create("run", span_of(""));
    bool whole = sources_add_traits(&run->sources, manifest);
    pair_add_csv(&tables[SUMMARY].csv, pair);
    if (pair_off(pair))
        breakdown_add_csv(&tables[BREAKDOWN].csv, &pair->replay, pair_off(pair));
    if (pair->fitted)
        pair_add_what_if(&tables[WHAT_IF].csv, pair);
    if (pair->stands_for_log)
        pair_add_match(&tables[MATCH].csv, pair);
    if (pair->compares_recorded)
        recorded_add_csv(&tables[RECORDED].csv, &pair->recorded);
    return results_add_tables(out, json_if_whole(manifest, whole), tables, &run->settings->results,
                              error);
}

static int print_summary(const Run *run, Error *error)
{
    const Settings *settings = run->settings;
    Text out = {0};
    if (settings->results.json) {
        json_add_and_delete(&out, pair_json(&run->pair));
        return print_and_free(&out, error);
    }
    if (add_answer(&out, run, error) < 0) {
        text_free(&out);
        return -1;
    }
    if (settings->run.fairness)
        pair_add_fairness(&out, &run->pair);
    if (settings->results.verbose) {
        text_add_char(&out, '\n');
        pair_add_table(&out, &run->pair);
    }
    if (settings->run.explain)
        text_add_char(&out, '\n');
    add_bullets(&out, &run->pair.explanation);
    if (settings->out)
        results_add_location(&out, settings->out, &settings->results);
    return print_and_free(&out, error);
}

/* A replay that is over sooner shows no progress bar. */
#define QUIET_SECONDS 2.0

static int simulate(Run *run, Machine machine, Error *error)
{
    const Settings *settings = run->settings;
    Explanation explanation = {.id = settings->run.explain};
    ReplayInputs inputs = sources_inputs(&run->sources);
    Progress bar = progress_begin();
    bar.delay = QUIET_SECONDS;
    inputs.ticker = (Ticker){progress_show, .context = &bar};
    inputs.explanation = settings->run.explain ? &explanation : NULL;
    inputs.wants_indicators = settings->results.json || settings->out;
    run->pair.fitted = run->sources.fitted;
    inputs.wants_breakdown = settings->run.replay.cluster || gives_whole_answer(settings);
    run->pair.stands_for_log = stands_for_log(run);
    run->pair.compares_recorded = settings->run.compare_recorded;
    int status = pair_run(&run->pair, inputs, settings->run.replay, machine,
                          settings->jobs || settings->out ? KEEP_SCHEDULES : KEEP_METRICS, error);
    progress_end(&bar);
    explanation_free(&explanation);
    return status;
}

static int read_sources(Run *run, Error *error)
{
    Settings *settings = run->settings;
    ReplaySettings *replay = &settings->run.replay;
    Workload *workload = &run->sources.workload;
    workload->shows_site_tags = settings->jobs || gives_whole_answer(settings) || replay->cluster;
    settings->run.sources.needs_users = replay_needs_users(replay) || settings->jobs ||
                                        settings->run.fairness || gives_whole_answer(settings) ||
                                        (replay->cluster && settings->results.json);
    workload->ignores_timeouts = !replay_fragments(replay);
    workload->keeps_waits = settings->run.compare_recorded || gives_whole_answer(settings);
    if (run_read(&settings->run, &run->sources, settings->out, error) < 0)
        return -1;
    warn_of_reading(workload, run_node_size_as_read(&settings->run));
    return run_check_workload(&settings->run, workload, error);
}

static int perform(Run *run, Error *error)
{
    Settings *settings = run->settings;
    Machine machine;
    if (read_sources(run, error) < 0 ||
        run_find_machine(&settings->run, &run->sources, &machine, error) < 0 ||
        open_outputs(run, machine, error) < 0 || simulate(run, machine, error) < 0)
        return -1;
    warn_of_surprises(run);
    if (write_outputs(run, error) < 0)
        return -1;
    return prints_schedule(settings) ? 0 : print_summary(run, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Run run = {.settings = given};
    run.settings->run.sources.logs = *operands;
    ExitCode code = EXIT_FAILED;
    if (fitted_open(&run.sources.fitted, operands, error) == 0) {
        run_take_fitted(&run.settings->run, run.sources.fitted);
        code = check_call(run.settings, error) < 0 ? EXIT_WRONG_CALL
                                                   : exit_code_of(perform(&run, error));
    }
    output_destroy(run.jobs);
    folder_destroy(run.folder);
    pair_free(&run.pair);
    sources_free(&run.sources);
    return code;
}

const Command command_run = {
    .name = "run",
    .operands = "WORKLOAD...",
    .most_operands = SIZE_MAX,
    .summary = "Replay one workload under one policy",
    .details = WORKLOAD_DETAILS
    " With --fragment, jobs are widened: they get more nodes than they need, and the result is "
    "compared with a replay in which they do not. A job's width is its number of nodes.",
    .examples =
        "  fragsim run examples/small.swf\n"
        "  fragsim run examples/small.swf --cores-per-node 8 --fragment always --out "
        "results/small\n"
        "  fragsim run examples/hybrid.csv --cluster examples/cluster.yaml --mtbf 30d\n"
        "  fragsim generate mix | fragsim run - --nodes 16 --cores-per-node 48 --fragment always\n",
    .settings_size = sizeof(Settings),
    .groups = {{replay_options, offsetof(Settings, run.replay)},
               {profile_options, offsetof(Settings, run.sources.profile)},
               {pair_options, offsetof(Settings, run.sources.pairs)},
               {read_options, offsetof(Settings, run.sources.read)},
               {run_options, offsetof(Settings, run)},
               {options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)}},
    .note_given = note_given,
    .take_plugins = take_plugins,
    .run = run_command,
};
