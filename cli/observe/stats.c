/* fragsim stats */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/align.h"
#include "cli/observe.h"
#include "cli/observe/stats_join.h"
#include "cli/program.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "monitor/agent/settings.h"
#include "monitor/stats/tables.h"
#include "monitor/store/server_url.h"
#include "monitor/store/source.h"

enum { MOST_RANKED_SHOWN = 10 };

typedef struct {
    SampleSelection selection;
    JoinSettings join;
    bool rank;
    const char *out;
    ResultSettings results;
} Settings;

typedef struct {
    const Settings *settings;
    const StringList *sources;
    MetricCatalog metrics;
    SampleQuery query;
    Lifetimes lifetimes;
    SampleSummary *summary;
    RankedGroup *ranking;
    StatsJoin join;
    cJSON *manifest; /* only with --out */
    Digest digest;   /* of the samples of the source that is being read */
} Work;

static const Option options[] = {
    {"rank", OPTION_FLAG, offsetof(Settings, rank),
     .help = "print only the ranking by the core-hours at stake, and all of it"},
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "write the tables, box plots and a report"},
    {0},
};

static void add_to_digest(Digest *digest, const Sample *sample)
{
    double numbers[1 + METRIC_LIMIT] = {(double)sample->milliseconds};
    size_t size = (1 + sample->count) * sizeof *numbers;
    for (size_t i = 0; i < sample->count; i++)
        numbers[1 + i] = sample->readings[i].value;
    digest->crc32 = (uint32_t)crc32(digest->crc32, (const Bytef *)numbers, (uInt)size);
    digest->bytes += size;
}

static int take_sample(void *context, const Sample *sample, Error *error)
{
    Work *work = context;
    if (work->manifest)
        add_to_digest(&work->digest, sample);
    if (work->join.samples && job_join_add(work->join.samples, sample, error) < 0)
        return -1;
    return sample_summary_add(work->summary, sample, error);
}

static int note_lifetime(void *lifetimes, const Sample *sample, Error *error)
{
    return lifetimes_note(lifetimes, sample, error);
}

/* A first pass. It goes on past --to, since a process may reach its time only after that. */
static int find_lifetimes(Work *work, Error *error)
{
    SampleQuery query = work->query;
    query.to = MILLISECONDS_LIMIT;
    query.only_processes = true;
    query.take = note_lifetime;
    query.context = &work->lifetimes;
    for (size_t i = 0; i < work->sources->count; i++)
        if (samples_read(work->sources->items[i], getenv(TOKEN_VARIABLE), &query, error) < 0)
            return -1;
    lifetimes_finish(&work->lifetimes);
    return 0;
}

static int summarise(Work *work, Error *error)
{
    const SampleSelection *selection = &work->settings->selection;
    const JoinSettings *join = &work->settings->join;
    if (catalog_init(&work->metrics, &(StringList){0}, error) < 0 ||
        (join->dumps.count &&
         stats_join_begin(&work->join, join, &work->metrics, work->manifest, error) < 0))
        return -1;
    if (selection->lifetimes && find_lifetimes(work, error) < 0)
        return -1;
    if (!(work->summary = sample_summary_create(selection, &work->metrics, ranking_uses)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < work->sources->count; i++) {
        const char *source = work->sources->items[i];
        work->digest = (Digest){0};
        if (samples_read(source, getenv(TOKEN_VARIABLE), &work->query, error) < 0)
            return -1;
        if (work->manifest && !manifest_add_input(work->manifest, "samples", source, work->digest))
            return FAIL_MEMORY(error);
    }
    if (sample_selection_check_metrics(selection, &work->metrics, error) < 0 ||
        sample_summary_finish(work->summary, error) < 0 ||
        (work->join.samples && stats_join_finish(&work->join, error) < 0))
        return -1;
    return (work->ranking = ranking_create(work->summary)) ? 0 : FAIL_MEMORY(error);
}

static void warn_of_empty_metrics(const Work *work)
{
    const SummaryFacts *facts = sample_summary_facts(work->summary);
    for (size_t i = 0; i < facts->shown_count; i++) {
        size_t group = 0;
        while (group < facts->groups &&
               !sample_summary_distribution(work->summary, group, facts->shown[i]).count)
            group++;
        if (group == facts->groups)
            warn("none of the samples that count has %s%s",
                 catalog_name(&work->metrics, facts->shown[i]),
                 work->query.only_processes
                     ? "; those of nodes and GPUs count only with --by node on its own"
                     : "");
    }
}

static void warn_of_gaps(const Work *work)
{
    const SummaryFacts *facts = sample_summary_facts(work->summary);
    if (work->query.bad_lines)
        warn("skipped %lld line%s that could not be read", (long long)work->query.bad_lines,
             plural(work->query.bad_lines));
    if (!facts->read)
        warn("there are no samples%s%s", work->query.only_processes ? " of processes" : "",
             work->settings->selection.from || work->settings->selection.to ? " in that time" : "");
    else if (!facts->kept)
        warn("the filters leave none of the %lld samples", (long long)facts->read);
    else if (work->settings->selection.metrics.count)
        warn_of_empty_metrics(work);
    if (work->lifetimes.without_runtime)
        warn("%lld sample%s had no runtime, by which --min-lifetime tells a long process",
             (long long)work->lifetimes.without_runtime, plural(work->lifetimes.without_runtime));
    if (work->lifetimes.without_pid)
        warn("--min-lifetime leaves out %lld early sample%s with no pid to tell the process by",
             (long long)work->lifetimes.without_pid, plural(work->lifetimes.without_pid));
    if (facts->tolerance > 0)
        warn("with so many distinct values, quartiles and percentiles may be up to %.2g%% low; "
             "--metric makes room",
             100 * facts->tolerance);
}

static int list_inputs(const Work *work, StringList *inputs, Error *error)
{
    const Words *dumps = &work->join.files.paths;
    bool is_whole = true;
    for (size_t i = 0; i < work->sources->count; i++)
        is_whole &= string_list_add(inputs, work->sources->items[i]);
    for (size_t i = 0; i < dumps->count; i++)
        is_whole &= string_list_add(inputs, dumps->items[i]);
    return is_whole ? 0 : FAIL_MEMORY(error);
}

static int write_folder(Work *work, Error *error)
{
    const StatsJoin *join = &work->join;
    const Settings *settings = work->settings;
    Folder *folder = folder_create(settings->out, work->manifest, settings->results.force, error);
    StringList inputs = {0};
    work->manifest = NULL;
    bool is_ready = folder && list_inputs(work, &inputs, error) == 0;
    if (is_ready)
        folder_protect(folder, &inputs);
    bool written =
        is_ready && summary_fill_folder(folder, work->summary, work->ranking, error) == 0 &&
        (!join->samples ||
         join_fill_folder(folder, join->programs, &join->rules, &join->plan, error) == 0) &&
        folder_commit(folder, error) == 0;
    folder_destroy(folder);
    free((void *)inputs.items);
    if (!written || settings->results.no_plots)
        return written ? 0 : -1;
    Report *report = report_load(settings->out, error);
    int status = report ? results_draw(report, &settings->results, error) : -1;
    report_destroy(report);
    return status;
}

static void add_tables(Text *out, const Work *work)
{
    const Settings *settings = work->settings;
    const SampleSelection *selection = &settings->selection;
    size_t groups = sample_summary_facts(work->summary)->groups;
    Text rows = {0};
    if (groups && !settings->rank) {
        text_add_char(out, '\n');
        summary_add_rows(&rows, work->summary, work->ranking, MIN(groups, MOST_RANKED_SHOWN),
                         selection->by);
        align_columns(out, &rows);
        if (groups > MOST_RANKED_SHOWN)
            text_format(out, "These rank first of %zu; --json and --out have them all.\n", groups);
        text_clear(&rows);
    }
    if (groups && settings->results.verbose &&
        (settings->rank || sample_selection_is_by(selection, SAMPLE_TAG_APP))) {
        text_format(
            out, "%s%s\n", out->size ? "\n" : "",
            isnan(work->ranking[0].score)
                ? "Without memory counters in the samples, these are only by core time:"
                : "The most core time at stake, and so the most worth 'fragsim calibrate':");
        ranking_add_rows(&rows, work->ranking,
                         settings->rank ? groups : MIN(groups, MOST_RANKED_SHOWN), selection->by);
        align_columns(out, &rows);
    }
    text_free(&rows);
}

static cJSON *manifest_for(const Settings *settings)
{
    const char *by = settings->selection.by;
    cJSON *manifest = manifest_create("stats", span_of(label_format("by %s", by).text));
    return json_if_whole(manifest,
                         options_add_json(manifest_options(manifest), sample_selection_options,
                                          &settings->selection) &&
                             manifest_note_defaults(manifest, sample_selection_options));
}

static int add_answer(Text *out, const Work *work, Error *error)
{
    const Settings *settings = work->settings;
    LooseTable tables[] = {
        {.name = "ranking.csv"}, {.name = "metrics.csv"}, {.name = "totals.csv"}, {0}};
    summary_add_small_tables(&tables[0].csv, &tables[1].csv, &tables[2].csv, work->summary,
                             work->ranking);
    if (results_add_tables(out, manifest_for(settings), tables, &settings->results, error) < 0)
        return -1;
    /* Who names a metric asks for its distribution. */
    if (settings->results.verbose || settings->selection.metrics.count)
        add_tables(out, work);
    if (settings->out)
        results_add_location(out, settings->out, &settings->results);
    return 0;
}

static int add_joined_answer(Text *out, const Work *work, Error *error)
{
    const Settings *settings = work->settings;
    Report *report = report_load(settings->out, error);
    if (!report)
        return -1;
    results_add_report(out, report, &settings->results);
    report_destroy(report);
    if (settings->results.verbose || settings->selection.metrics.count)
        add_tables(out, work);
    results_add_location(out, settings->out, &settings->results);
    if (work->join.rules.mapped)
        text_format(out, "App map: %s/" JOINED_MAP_FILE "\n", settings->out);
    if (work->join.plan.files.count)
        text_format(out, "Next: fragsim calibrate %s/%s --command 'PROGRAM ARGUMENTS'\n",
                    settings->out, work->join.plan.files.items[0]);
    return 0;
}

static int print_result(const Work *work, Error *error)
{
    Output *output = output_create("-", error);
    int status = output ? 0 : -1;
    if (output && !work->settings->results.json)
        status =
            (work->join.samples ? add_joined_answer : add_answer)(output_text(output), work, error);
    else if (output && work->settings->rank)
        status = ranking_write_json(output, work->ranking,
                                    sample_summary_facts(work->summary)->groups, error);
    else if (output)
        status = summary_write_json(output, work->summary, error);
    if (status == 0)
        status = output_commit(output, error);
    output_destroy(output);
    return status;
}

static int perform(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    if (settings->out && !(work->manifest = manifest_for(settings)))
        return FAIL_MEMORY(error);
    if (summarise(work, error) < 0)
        return -1;
    warn_of_gaps(work);
    return settings->out && write_folder(work, error) < 0 ? -1 : print_result(work, error);
}

static bool is_pipe(const char *source)
{
    struct stat status;
    return strcmp(source, "-") == 0 ||
           (stat(source, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static int check_sources(const StringList *sources, bool are_read_twice, Error *error)
{
    ServerUrl url;
    for (size_t i = 0; i < sources->count; i++) {
        if (is_server_url(sources->items[i]) &&
            server_url_parse(&url, sources->items[i], error) < 0)
            return -1;
        if (path_is_among(sources->items[i], sources->items, i))
            return FAIL_AT(error, sources->items[i], 0, "is named twice, and would count twice");
        if (are_read_twice && is_pipe(sources->items[i]))
            return FAIL_AT(error, input_name(sources->items[i]), 0,
                           "--min-lifetime reads the samples twice, so save them in a file first");
    }
    return 0;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    StringList usual = {(const char *[]){DEFAULT_DATABASE_FILE}, 1, 0};
    Work work = {settings, operands->count ? operands : &usual,
                 .query = {.metrics = &work.metrics, .take = take_sample, .context = &work}};
    settings->join.reading.skip_bad_lines = settings->selection.skip_bad_lines;
    work.lifetimes.least = (double)settings->selection.min_lifetime / SECOND;
    if (settings->selection.min_lifetime)
        settings->selection.lifetimes = &work.lifetimes;
    if (check_sources(operands, settings->selection.min_lifetime, error) < 0 ||
        join_settings_check(&settings->join, settings->out, error) < 0 ||
        sample_selection_apply(&settings->selection, &work.query, error) < 0 ||
        figure_formats_parse(&settings->results.figures, &settings->results.formats, error) < 0)
        return EXIT_WRONG_CALL;
    int status = perform(&work, error);
    free(work.ranking);
    lifetimes_free(&work.lifetimes);
    stats_join_free(&work.join);
    sample_summary_destroy(work.summary);
    catalog_free(&work.metrics);
    cJSON_Delete(work.manifest);
    return exit_code_of(status);
}

static const Command command = {
    .name = "stats",
    .operands = "[SOURCE]...",
    .operands_are_optional = true,
    .most_operands = SIZE_MAX,
    .summary = STATS_SUMMARY,
    .details = "A source is a database or an archive that 'fragsim monitor' wrote, or the URL to "
               "which it pushed (default: " DEFAULT_DATABASE_FILE
               "); a token comes from $" TOKEN_VARIABLE ". It gives each metric's "
               "distribution in each group, and ranks applications by their core time, weighed by "
               "memory stalls and bandwidth: those are the ones worth calibrating.",
    .examples =
        "  fragsim stats examples/samples.csv --by app,user --min-lifetime 10m\n"
        "  fragsim stats examples/samples.csv --metric occupancy,memory_gb_s --out "
        "results/stats\n"
        "  fragsim stats examples/centre/samples.csv --sacct examples/centre/sacct.txt --out "
        "results/programs\n",
    .settings_size = sizeof(Settings),
    .groups = {{sample_selection_options, offsetof(Settings, selection)},
               {join_options, offsetof(Settings, join)},
               {options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)}},
    .run = run_command,
};

int main(int argc, char **argv)
{
    return program_run(&command, argc, argv);
}
