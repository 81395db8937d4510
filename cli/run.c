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

typedef struct {
    ReplaySettings replay;
    SourceSettings sources;
    const char *jobs, *out, *explain;
    bool compare_recorded, picks_policy;
    bool is_given[REPLAY_OPTION_COUNT];
    ResultSettings results;
} Settings;

static const Option options[] = {
    {"explain", OPTION_TEXT, offsetof(Settings, explain), "JOB",
     .help = "say why the job with this id started when it did, and at that width"},
    {"compare-recorded", OPTION_FLAG, offsetof(Settings, compare_recorded),
     .help = "set the simulated waits against those that the log recorded"},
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

static void note_given(void *given_settings, const StringList *given)
{
    Settings *settings = given_settings;
    for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++) {
        for (size_t i = 0; i < given->count; i++)
            settings->is_given[option] |= given->items[i] == replay_options[option].name;
        settings->picks_policy |= settings->is_given[option] && replay_option_picks_policy(option);
    }
}

/* The answer on extra nodes names the accounts, and checks the waits against the log's. Other
 * replays are spared the memory for that. */
static bool gives_whole_answer(const Settings *settings)
{
    return settings->out || (replay_fragments(&settings->replay) && !settings->results.json &&
                             !prints_schedule(settings));
}

/* With another machine, load or policy, the waits are meant to differ from the recorded ones. */
static bool stands_for_log(const Run *run)
{
    const ReplaySettings *replay = &run->settings->replay;
    return gives_whole_answer(run->settings) && !run->sources.fitted &&
           !run->settings->picks_policy && !replay->nodes && !(replay->load > 0) && !replay->set &&
           !replay->move_partition && !replay->mtbf && !replay->max_time &&
           workload_records_waits(&run->sources.workload);
}

static int check_call(Settings *settings, Error *error)
{
    StringList pairs = {&settings->sources.pairs.file, settings->sources.pairs.file != NULL, 0};
    const StringList *inputs[] = {&settings->sources.logs, &settings->sources.profile.sources,
                                  &pairs};
    ReplaySettings preset = replay_settings_preset();
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (replay_option_check(&settings->replay, &preset, i, true, error) < 0)
            return -1;
    if (settings->is_given[REPLAY_OPTION(cluster)] && settings->replay.cluster &&
        (settings->replay.nodes || settings->replay.cores_per_node))
        return FAIL(error, "the cluster file gives the machine, so leave out --%s",
                    settings->replay.nodes ? "nodes" : "cores-per-node");
    if (prints_schedule(settings) &&
        (settings->explain || (settings->compare_recorded && !settings->out)))
        return FAIL(error, "--jobs - and --%s both print to standard output; give --jobs a file",
                    settings->explain ? "explain" : "compare-recorded");
    if (prints_schedule(settings) && settings->results.json)
        return FAIL(error, "--jobs - and --json both print to standard output; give --jobs a file");
    for (size_t i = 0; settings->jobs && i < COUNT_OF(inputs); i++)
        if (path_is_among(settings->jobs, inputs[i]->items, inputs[i]->count))
            return fail_replacing(settings, error);
    if (read_settings_check(&settings->sources.read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static void warn_of_site(const Run *run)
{
    const Replay *replay = &run->pair.replay;
    const ReplaySettings *settings = &run->settings->replay;
    const Events *events = site_files_events(&run->sources.site, settings->events);
    Text lines = {0};
    if (replay->metrics.abandoned)
        warn("gave up %lld job%s that outages struck again and again before any work was saved; "
             "try a%s --checkpoint-interval",
             (long long)replay->metrics.abandoned, plural(replay->metrics.abandoned),
             replay->settings.checkpoint_interval ? " shorter" : "");
    if (settings->checkpoint_cost > 0 && !replay->settings.checkpoint_interval)
        warn("--checkpoint-cost has no effect without --checkpoint-interval");
    if (events && replay->metrics.jobs)
        events_warn_if_apart(&lines, events, settings->events,
                             (Period){replay->indicators.from, replay->indicators.to},
                             run->sources.workload.epoch);
    warn_each(&lines);
    text_free(&lines);
}

static void warn_of_kills(int64_t killed, const ReplaySettings *settings)
{
    if (killed)
        warn("widening killed %lld job%s at the time limit; the results count the whole run time%s",
             (long long)killed, plural(killed),
             settings->limit_rule == LIMIT_SCALED && !replay_coschedules(settings)
                 ? "; --limit-rule kept may kill fewer"
                 : "");
}

static void warn_of_surprises(const Run *run)
{
    const ReplaySettings *settings = &run->settings->replay;
    const Metrics *metrics = &run->pair.replay.metrics;
    bool marked = run->sources.workload.marks_fragments;
    if (metrics->rejected)
        warn("rejected %lld job%s %s", (long long)metrics->rejected, plural(metrics->rejected),
             settings->cluster ? "that the cluster could never hold" : "as wider than the machine");
    warn_each(&run->pair.rejections);
    warn_of_kills(metrics->killed_by_widening, settings);
    warn_of_unused(&run->sources,
                   (SourceUses){replay_spreads(settings), replay_coschedules(settings),
                                settings->cluster != NULL});
    warn_of_site(run);
    if (settings->share < 100 && (marked || !replay_fragments(settings)))
        warn("--share has no effect %s",
             marked ? "on a workload with a fragment column" : "without --fragment");
    if (replay_fragments(settings) && metrics->jobs && !metrics->fragmented &&
        (settings->share > 0 || marked))
        warn("no job was fragmented: %s",
             replay_why_unfragmented(sources_inputs(&run->sources), settings));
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
              run_manifest(&run->sources, &settings->sources, settings->replay, machine),
              settings->results.force, error)))
        return -1;
    if (run->folder)
        sources_protect(&run->sources, &settings->sources, run->folder);
    return settings->jobs && !(run->jobs = output_create(settings->jobs, error)) ? -1 : 0;
}

static int write_outputs(Run *run, Error *error)
{
    Settings *settings = run->settings;
    Excerpt name = workload_name(&settings->sources);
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
    if (settings->results.verbose) {
        text_add_char(&out, '\n');
        pair_add_table(&out, &run->pair);
    }
    if (settings->explain)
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
    Explanation explanation = {.id = settings->explain};
    ReplayInputs inputs = sources_inputs(&run->sources);
    Progress bar = progress_begin();
    bar.delay = QUIET_SECONDS;
    inputs.ticker = (Ticker){progress_show, .context = &bar};
    inputs.explanation = settings->explain ? &explanation : NULL;
    inputs.wants_indicators = settings->results.json || settings->out;
    run->pair.fitted = run->sources.fitted;
    inputs.wants_breakdown = settings->replay.cluster || gives_whole_answer(settings);
    run->pair.stands_for_log = stands_for_log(run);
    run->pair.compares_recorded = settings->compare_recorded;
    int status = pair_run(&run->pair, inputs, settings->replay, machine,
                          settings->jobs || settings->out ? KEEP_SCHEDULES : KEEP_METRICS, error);
    progress_end(&bar);
    explanation_free(&explanation);
    return status;
}

static int take_fitted_options(Run *run, Error *error)
{
    Settings *settings = run->settings;
    if (fitted_open(&run->sources.fitted, &settings->sources.logs, error) < 0)
        return -1;
    const Fitted *fitted = run->sources.fitted;
    for (size_t i = 0; fitted && i < REPLAY_OPTION_COUNT; i++) {
        if (!fitted->gives[i] || settings->is_given[i] ||
            !replay_option_matters(&settings->replay, i))
            continue;
        replay_setting_put(&settings->replay, i, replay_setting(&fitted->settings, i));
        settings->picks_policy |= replay_option_picks_policy(i);
    }
    return 0;
}

static int read_sources(Run *run, Error *error)
{
    Settings *settings = run->settings;
    ReplaySettings *replay = &settings->replay;
    Workload *workload = &run->sources.workload;
    workload->shows_site_tags = settings->jobs || gives_whole_answer(settings) || replay->cluster;
    settings->sources.needs_users = replay_needs_users(replay) || settings->jobs || settings->out ||
                                    (replay->cluster && settings->results.json);
    workload->ignores_timeouts = !replay_fragments(replay);
    workload->keeps_waits = settings->compare_recorded || gives_whole_answer(settings);
    workload->given_cores_per_node = (int32_t)replay->cores_per_node;
    if (site_files_add(&run->sources.site, FILE_CLUSTER, &replay->cluster, replay->cluster, error) <
            0 ||
        site_files_add(&run->sources.site, FILE_EVENTS, &replay->events, replay->events, error) <
            0 ||
        site_files_add(&run->sources.site, FILE_TRUE_PROFILE, &replay->true_profile,
                       replay->true_profile, error) < 0 ||
        site_files_add(&run->sources.site, FILE_TRUE_PAIRS, &replay->true_pairs, replay->true_pairs,
                       error) < 0 ||
        site_files_add_set(&run->sources.site, &replay->set, NULL, 0, error) < 0 ||
        site_files_add_moves(&run->sources.site, &replay->move_partition, error) < 0 ||
        sources_read(&run->sources, &settings->sources, settings->out, error) < 0)
        return -1;
    warn_of_reading(workload, replay->cluster || replay->sharing ? 1 : replay->cores_per_node);
    if (settings->compare_recorded && !workload_records_waits(workload))
        return FAIL_AT(
            error, input_name(settings->sources.logs.items[0]), 0,
            "records no waits to compare with (SWF's field 3, a start time, or a wait column)");
    if (replay_check_workload(replay, workload_is_batch(workload), workload->users.count, error) <
        0)
        return FAIL_HERE(error, input_name(settings->sources.logs.items[0]), 0);
    return 0;
}

static int find_machine(Run *run, Machine *machine, Error *error)
{
    ReplaySettings *replay = &run->settings->replay;
    const Workload *workload = &run->sources.workload;
    const Cluster *cluster = site_files_cluster(&run->sources.site, replay->cluster, replay->set);
    if (!run->settings->picks_policy)
        replay->policy = replay_default_policy(cluster);
    if (!replay->cores_per_node)
        replay->cores_per_node =
            cluster ? cluster->cores_per_node : sources_cores_per_node(&run->sources);
    if (!cluster)
        return machine_for(machine, workload, replay->nodes, replay->cores_per_node, error);
    *machine = replay->nodes
                   ? (Machine){(int32_t)replay->nodes, cluster->cores_per_node, SIZE_FROM_OPTION}
                   : (Machine){cluster->nodes, cluster->cores_per_node, SIZE_FROM_CLUSTER};
    return fitted_check_size(cluster, replay->nodes, replay->cores_per_node, error);
}

static int perform(Run *run, Error *error)
{
    Settings *settings = run->settings;
    Machine machine;
    if (read_sources(run, error) < 0 || find_machine(run, &machine, error) < 0 ||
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
    run.settings->sources.logs = *operands;
    ExitCode code = EXIT_FAILED;
    if (take_fitted_options(&run, error) == 0)
        code = check_call(run.settings, error) < 0 ? EXIT_WRONG_CALL
                                                   : exit_code_of(perform(&run, error));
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
    .details = WORKLOAD_DETAILS,
    .examples =
        "  fragsim run examples/small.swf\n"
        "  fragsim run examples/small.swf --cores-per-node 8 --fragment always --out "
        "results/small\n"
        "  fragsim run examples/hybrid.csv --cluster examples/cluster.yaml --mtbf 30d\n"
        "  fragsim generate mix | fragsim run - --nodes 16 --cores-per-node 48 --fragment always\n",
    .settings_size = sizeof(Settings),
    .groups = {{replay_options, offsetof(Settings, replay)},
               {profile_options, offsetof(Settings, sources.profile)},
               {pair_options, offsetof(Settings, sources.pairs)},
               {read_options, offsetof(Settings, sources.read)},
               {options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)}},
    .note_given = note_given,
    .run = run_command,
};
