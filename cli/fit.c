/* fragsim fit */
#include "analysis/recorded.h"
#include "base/os/path.h"
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "study/fit/folder.h"
#include "study/fit/search.h"
#include "study/replay/run_folder.h"

typedef struct {
    SourceSettings sources;
    GivenSize size;
    const char *cluster, *out;
    ResultSettings results;
} Settings;

#define AT(member) offsetof(Settings, member)

static const Option file_options[] = {
    {"out", OPTION_TEXT, AT(out), "DIR",
     .help = "the folder for the model and its report (default: results/LOG-fit)"},
    {"cluster", OPTION_TEXT, AT(cluster), "FILE", .help = "the site to start from"},
    {0},
};

static const Option size_options[] = {
    {"nodes", OPTION_INTEGER, AT(size.nodes), "K",
     "equal nodes to start from (default: as the log shows)", .least = 1, .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(size.cores_per_node), "P",
     "cores in each (default: as the log shows, else 1)", .least = 1, .most = CORES_PER_NODE_LIMIT},
    {0},
};

/* What the command holds while it runs. */
typedef struct {
    Settings *settings;
    Sources sources;
    Folder *folder;
    Fit fit;
    Verdict verdict;
} Work;

static int check_call(Settings *settings, Error *error)
{
    if (settings->cluster && (settings->size.nodes || settings->size.cores_per_node))
        return FAIL(error, "the cluster file gives the machine, so leave out --%s",
                    settings->size.nodes ? "nodes" : "cores-per-node");
    if (read_settings_check(&settings->sources.read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static int read_log(Work *work, Error *error)
{
    Settings *settings = work->settings;
    Workload *log = &work->sources.workload;
    settings->sources.needs_users = log->keeps_waits = log->keeps_extras = true;
    log->given_cores_per_node = (int32_t)settings->size.cores_per_node;
    if (site_files_add(&work->sources.site, FILE_CLUSTER, &settings->cluster, settings->cluster,
                       error) < 0 ||
        sources_read(&work->sources, &settings->sources, true, error) < 0)
        return -1;
    warn_of_reading(log, 1);
    return workload_records_waits(log)
               ? 0
               : FAIL_AT(error, input_name(settings->sources.logs.items[0]), 0,
                         "has no recorded starts, so it cannot be fitted; it needs SWF's field 3, "
                         "a start time, or a wait column");
}

static int open_folder(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    cJSON *manifest = manifest_create("fit", span_of(workload_name(&settings->sources).text));
    bool whole = options_add_json(manifest_options(manifest), size_options, settings) &&
                 sources_describe(&work->sources, &settings->sources, manifest);
    if (!(work->folder = folder_create(settings->out, json_if_whole(manifest, whole),
                                       settings->results.force, error)))
        return -1;
    sources_protect(&work->sources, &settings->sources, work->folder);
    return 0;
}

static int conclude(const Work *work, Error *error)
{
    const Settings *settings = work->settings;
    Text out = {0};
    Report *report = report_load(settings->out, error);
    int status = report ? results_draw(report, &settings->results, error) : -1;
    if (status == 0 && settings->results.json) {
        json_add_and_delete(&out, verdict_json(&work->verdict));
    } else if (status == 0) {
        results_add_report(&out, report, &settings->results);
        results_add_location(&out, settings->out, &settings->results);
        text_format(&out, "To ask what if: fragsim run %s %s\n", settings->out,
                    work->fit.cluster->group_count == 1 ? "--nodes K" : "--set nodes.NAME.count=K");
    }
    report_destroy(report);
    return status < 0 ? -1 : print_and_free(&out, error);
}

static int perform(Work *work, Error *error)
{
    if (read_log(work, error) < 0 || open_folder(work, error) < 0 ||
        fit_infer(&work->fit, &work->sources, work->settings->size, error) < 0 ||
        fit_search(&work->fit, error) < 0 || verdict_reach(&work->verdict, &work->fit, error) < 0 ||
        fit_add_files(work->folder, work->settings->results.force ? NULL : work->settings->out,
                      &work->fit, &work->verdict, error) < 0 ||
        folder_commit(work->folder, error) < 0)
        return -1;
    warn_each(&work->fit.replay.rejections);
    return conclude(work, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings settings = *(Settings *)given;
    Work work = {.settings = &settings};
    Span name = path_stem(operands->items[0]);
    Path out;
    settings.sources.logs = *operands;
    if (check_call(&settings, error) < 0 ||
        path_format(&out, error, "results/%.*s-fit", (int)name.size, name.at) < 0)
        return EXIT_WRONG_CALL;
    if (!settings.out)
        settings.out = out.text;
    int status = perform(&work, error);
    verdict_free(&work.verdict);
    fit_free(&work.fit);
    folder_destroy(work.folder);
    sources_free(&work.sources);
    options_release(profile_options, &settings.sources.profile);
    return exit_code_of(status);
}

const Command command_fit = {
    .name = "fit",
    .operands = "LOG...",
    .most_operands = SIZE_MAX,
    .summary = "Make the model that reproduces a log's recorded waits",
    .details = "It infers the machine, caps, downtime, holds and the queue's order, and says how "
               "far to trust the result. "
               "The folder then serves as the workload of run and sweep. " WORKLOAD_DETAILS,
    .examples = "  fragsim fit examples/centre/sacct.txt --out results/fitted\n",
    .settings_size = sizeof(Settings),
    .groups = {{file_options, 0},
               {size_options, 0},
               {read_options, AT(sources.read)},
               {result_options, AT(results)},
               {figure_options, AT(results.figures)}},
    .run = run_command,
};
