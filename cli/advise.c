/* fragsim advise */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/cpu.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "study/advice/folder.h"

typedef struct {
    ReplaySettings replay; /* only what the options below set */
    SourceSettings sources;
    const char *out;
    double tolerance;
    int64_t threads;
    ResultSettings results;
} Settings;

#define AT(member) offsetof(Settings, member)

static const Option options[] = {
    {"out", OPTION_TEXT, AT(out), "DIR",
     .help = "write the report, the decision's tables and the fitted model"},
    {"cluster", OPTION_TEXT, AT(replay.cluster), "FILE",
     .help = "the site, as a cluster file or a folder of Slurm's printouts (default: inferred)"},
    {"nodes", OPTION_INTEGER, AT(replay.nodes), "K", "equal nodes (default: as the log shows)",
     .least = 1, .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(replay.cores_per_node), "P",
     "cores in each (default: as the log shows)", .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"limit-rule", OPTION_CHOICE, AT(replay.limit_rule), "RULE",
     "whether a widened job's time limit is divided by the believed K_s", .preset = "kept",
     .choices = limit_rule_name},
    {"speedup-scale", OPTION_REAL, AT(replay.speedup_scale), "X",
     "the real gain K_s - 1 is this many times the profile's; may be negative", .preset = "1",
     .least = -100, .most = 100},
    {"true-profile", OPTION_TEXT, AT(replay.true_profile), "FILE",
     "what the programs really gain, while the scheduler believes --profile", .preset = "none"},
    {"seed", OPTION_INTEGER, AT(replay.seed), "N", "assigns curves to jobs that name no app",
     .preset = "1", .most = SEED_LIMIT},
    {"threads", OPTION_INTEGER, AT(threads), "N",
     "how many to run on (default: the CPUs allowed to the process)", .least = 1, .most = 4096},
    {0},
};

/* What the command holds while it runs. */
typedef struct {
    Settings *settings;
    Sources sources;
    Advising advising;
    Folder *folder;
    Path scratch; /* without --out, a passing folder for the tables that the words come from */
} Work;

static int check_call(Settings *settings, Error *error)
{
    const ReplaySettings *replay = &settings->replay;
    const char *app_map = settings->sources.read.app_map;
    if (replay->cluster && (replay->nodes || replay->cores_per_node))
        return FAIL(error, "the cluster file gives the machine, so leave out --%s",
                    replay->nodes ? "nodes" : "cores-per-node");
    if (settings->out && app_map && (strcmp(app_map, "-") == 0 || path_exists(app_map)) &&
        !path_is_among(app_map, &app_map, 1))
        return FAIL(error, "--out keeps a copy of the app map, so --app-map must be a plain file");
    if (read_settings_check(&settings->sources.read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static ReplaySettings replay_settings_of(const ReplaySettings *given)
{
    ReplaySettings settings = replay_settings_preset();
    for (const Option *own = options; own->name; own++) {
        size_t option = (own->offset - AT(replay)) / sizeof(int64_t);
        if (option < REPLAY_OPTION_COUNT)
            replay_setting_put(&settings, option, replay_setting(given, option));
    }
    return settings;
}

static int open_folder(Work *work, const char *path, Error *error)
{
    const Settings *settings = work->settings;
    if (!(work->folder = folder_create(path, advice_manifest(&work->advising, &settings->sources),
                                       settings->results.force, error)))
        return -1;
    sources_protect(&work->sources, &settings->sources, work->folder);
    return decision_may_write(work->folder, error) < 0 ? -1 : ways_may_write(work->folder, error);
}

static int open_scratch(Work *work, Error *error)
{
    const char *parent = getenv("TMPDIR");
    Path path;
    parent = parent && *parent ? parent : "/tmp";
    if (path_format(&path, error, "%s/fragsim-XXXXXX", parent) < 0)
        return -1;
    if (!mkdtemp(path.text))
        return FAIL_AT(error, parent, 0, "cannot make a folder here: %s; set TMPDIR, or give --out",
                       strerror(errno));
    work->scratch = path;
    return open_folder(work, path.text, error);
}

static int decide(Work *work, Error *error)
{
    Advising *advising = &work->advising;
    Progress bar = progress_begin();
    advising->ticker = (Ticker){progress_show, .context = &bar};
    int status = advising_decide(advising, error);
    progress_end(&bar);
    if (status < 0)
        return -1;
    int64_t rejected = advising->as_it_is.metrics.rejected;
    if (rejected)
        warn("rejected %lld job%s that the machine could never hold", (long long)rejected,
             plural(rejected));
    warn_each(&advising->as_it_is.rejections);
    return 0;
}

static void warn_of_inputs(const Work *work)
{
    const AdvisedSite *site = &work->advising.site;
    warn_of_reading(&work->sources.workload, 1);
    warn_of_unused(&work->sources,
                   (SourceUses){.curves = true,
                                .pairs = true,
                                .cluster = site->settings.cluster || site->is_fitted_here});
}

static void add_deploy_line(Text *out, const char *folder)
{
    Words command = {0};
    WORDS_ADD(&command, "fragsim", "deploy", folder, "--out", "DIR");
    text_add(out, "To let Slurm apply it: ");
    words_add_quoted(out, &command);
    text_add_char(out, '\n');
    words_free(&command);
}

static int print_words(const Work *work, Error *error)
{
    const Settings *settings = work->settings;
    Text out = {0};
    Report *report = report_load(settings->out ? settings->out : work->scratch.text, error);
    int status = report ? 0 : -1;
    if (report && settings->out)
        status = results_draw(report, &settings->results, error);
    if (status == 0)
        results_add_report(&out, report, &settings->results);
    if (status == 0 && settings->out)
        results_add_location(&out, settings->out, &settings->results);
    if (status == 0 && settings->out && advice_is_deployable(&work->advising))
        add_deploy_line(&out, settings->out);
    report_destroy(report);
    return status < 0 ? -1 : print_and_free(&out, error);
}

static int conclude(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    Text out = {0};
    if (!settings->out && !settings->results.json && open_scratch(work, error) < 0)
        return -1;
    if (settings->out &&
        advice_add_model(work->folder, settings->results.force ? NULL : settings->out,
                         &work->advising, &settings->sources, error) < 0)
        return -1;
    if (work->folder && (advice_add_tables(work->folder, &work->advising, error) < 0 ||
                         folder_commit(work->folder, error) < 0))
        return -1;
    if (!settings->results.json)
        return print_words(work, error);
    if (settings->out && results_draw_folder(settings->out, &settings->results, error) < 0)
        return -1;
    json_add_and_delete(&out, advice_json(&work->advising));
    return print_and_free(&out, error);
}

static int perform(Work *work, Error *error)
{
    Settings *settings = work->settings;
    work->advising.tolerance = settings->tolerance;
    work->advising.threads = settings->threads ? (size_t)settings->threads : cpu_allowed_count();
    if (advised_site_read(&work->advising.site, &work->sources, &settings->sources,
                          replay_settings_of(&settings->replay), settings->out, error) < 0 ||
        (settings->out && open_folder(work, settings->out, error) < 0))
        return -1;
    warn_of_inputs(work);
    return decide(work, error) < 0 ? -1 : conclude(work, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Work work = {.settings = given};
    work.settings->sources.logs = *operands;
    if (check_call(work.settings, error) < 0)
        return EXIT_WRONG_CALL;
    int status = perform(&work, error);
    folder_destroy(work.folder);
    if (*work.scratch.text)
        path_remove(work.scratch.text);
    advising_free(&work.advising);
    sources_free(&work.sources);
    return exit_code_of(status);
}

const Command command_advise = {
    .name = "advise",
    .operands = "LOG...",
    .most_operands = SIZE_MAX,
    .summary = "Say from a log whether extra nodes would pay, and with which setting",
    .details = "It fits the site, searches the settings on the first third of the log, judges the "
               "best on the rest, and checks the result. The answer is adopt, trial, keep or "
               "unknown. The log may be a folder that fit wrote. " WORKLOAD_DETAILS,
    .examples = "  fragsim advise examples/centre/sacct.txt --profile examples/centre/profile.csv "
                "--app-map examples/centre/apps.csv --out results/advice\n",
    .settings_size = sizeof(Settings),
    .groups = {{options, 0},
               {profile_options, AT(sources.profile)},
               {pair_options, AT(sources.pairs)},
               {tolerance_options, AT(tolerance)},
               {read_options, AT(sources.read)},
               {result_options, AT(results)},
               {figure_options, AT(results.figures)}},
    .run = run_command,
};
