/* fragsim inspect */
#include "analysis/inspection.h"
#include "base/align.h"
#include "base/folders/manifest.h"
#include "base/io/table.h"
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "plots/reports/common/indicator_figures.h"
#include "study/replay/run_folder.h"
#include "workloads/formats/log_clock.h"

enum { MOST_NAMES_PRINTED = 5 };

typedef struct {
    SourceSettings sources;
    int64_t nodes, cores_per_node;
    const char *out;
    ResultSettings results;
} Settings;

static const Option machine_options[] = {
    {"nodes", OPTION_INTEGER, offsetof(Settings, nodes), "K",
     "nodes in the machine (default: enough for the log's processors)", .least = 1,
     .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, offsetof(Settings, cores_per_node), "P",
     "cores in a node (default: as the log's node counts show, else 1)", .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {0},
};

static const Option options[] = {
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR",
     .help = "write figures of sizes, run times, estimates and arrivals, and a report"},
    {0},
};

static cJSON *facts_json(const Inspection *facts)
{
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(json, fields_add_json(json, inspection_fields, facts));
}

static void add_summary_csv(Text *out, const Inspection *facts)
{
    fields_add_keys(out, inspection_fields, "");
    fields_end_row(out);
    fields_add_cells(out, inspection_fields, facts);
    fields_end_row(out);
}

static int fill_folder(Folder *folder, const Workload *workload, const Inspection *facts,
                       Error *error)
{
    static const char *const names[] = {"summary.json", "summary.csv", "histograms.csv",
                                        "leaders.csv"};
    Text *out[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Output *output = folder_add(folder, names[i], error);
        if (!output)
            return -1;
        out[i] = output_text(output);
    }
    json_add_and_delete(out[0], facts_json(facts));
    add_summary_csv(out[1], facts);
    inspection_add_histograms(out[2], workload);
    return inspection_add_leaders(out[3], workload, error) < 0 ? -1 : folder_commit(folder, error);
}

static int write_folder(const Settings *settings, const Sources *sources, const Inspection *facts,
                        Error *error)
{
    cJSON *manifest = manifest_create("inspect", span_of(workload_name(&settings->sources).text));
    bool whole = options_add_json(manifest_options(manifest), machine_options, settings) &&
                 sources_describe(sources, &settings->sources, manifest);
    Folder *folder = folder_create(settings->out, json_if_whole(manifest, whole),
                                   settings->results.force, error);
    if (folder)
        sources_protect(sources, &settings->sources, folder);
    int status = folder ? fill_folder(folder, &sources->workload, facts, error) : -1;
    folder_destroy(folder);
    return status < 0 ? -1 : results_draw_folder(settings->out, &settings->results, error);
}

static void add_fact(Text *rows, const Field *field, const Inspection *facts)
{
    const Time *time = (const void *)((const char *)facts + field->offset);
    bool is_date = (time == &facts->first_submit || time == &facts->last_submit) &&
                   log_clock_tells_dates((LogClock){0}, facts->first_submit);
    if (field->label[0] == ' ' && field_is_blank(field, facts))
        return;
    text_format(rows, "%s\t", field->label);
    if (is_date)
        text_add(rows, log_clock_text((LogClock){0}, *time).text);
    else if (field->offset == offsetof(Inspection, cores_per_node) && facts->cores_per_node > 0)
        text_add_real(rows, facts->cores_per_node);
    else if (field->offset == offsetof(Inspection, core_seconds) && facts->core_seconds > 1000 &&
             facts->core_seconds < 1e18)
        text_add_grouped(rows, (int64_t)(facts->core_seconds + 0.5));
    else
        field_add_readable(rows, field, facts);
    text_add_char(rows, '\n');
}

/* They are what --partition and --app-map take. */
static void add_leaders(Text *out, const Table *leaders, double core_seconds)
{
    Text lines = {0};
    for (size_t row = 0, told = 0; row < leaders->rows; row++) {
        const char *tag = table_text(leaders, row, "tag");
        told = row && table_is(leaders, row - 1, "tag", tag) ? told + 1 : 0;
        if (!told)
            text_format(&lines, "%sCore time by %s:", row ? "\n" : "", tag);
        if (told < MOST_NAMES_PRINTED)
            text_format(
                &lines, "%s %s %s", told ? "," : "", table_text(leaders, row, "name"),
                whole_percent_label(table_number(leaders, row, "core_seconds") / core_seconds)
                    .text);
    }
    text_add(out, lines.size ? "\n" : "");
    add_bullets(out, &lines);
    text_free(&lines);
}

static int add_all_facts(Text *out, const Workload *workload, const Inspection *facts, Error *error)
{
    Text rows = {0};
    Table leaders = {0};
    for (const Field *field = inspection_fields; field->key; field++)
        add_fact(&rows, field, facts);
    text_add_char(out, '\n');
    align_columns(out, &rows);
    text_clear(&rows);
    int status = inspection_add_leaders(&rows, workload, error) < 0
                     ? -1
                     : table_parse(&leaders, "leaders", &rows, error);
    if (status == 0)
        add_leaders(out, &leaders, facts->core_seconds);
    table_free(&leaders);
    text_free(&rows);
    return status;
}

static int print_facts(const Settings *settings, const Workload *workload, const Inspection *facts,
                       Error *error)
{
    Text out = {0};
    LooseTable tables[] = {{.name = "summary.csv"}, {0}};
    add_summary_csv(&tables->csv, facts);
    if (results_add_tables(&out, manifest_create("inspect", span_of("")), tables,
                           &settings->results, error) < 0 ||
        (settings->results.verbose && add_all_facts(&out, workload, facts, error) < 0)) {
        text_free(&out);
        return -1;
    }
    if (settings->out)
        results_add_location(&out, settings->out, &settings->results);
    return print_and_free(&out, error);
}

static int perform(Settings *settings, Sources *sources, Error *error)
{
    const Workload *workload = &sources->workload;
    Inspection facts;
    Text json = {0};
    sources->workload.keeps_extras = settings->sources.needs_users = true;
    sources->workload.given_cores_per_node = (int32_t)settings->cores_per_node;
    if (sources_read(sources, &settings->sources, settings->out, error) < 0)
        return -1;
    warn_of_reading(workload, settings->cores_per_node);
    int64_t cores_per_node =
        settings->cores_per_node ? settings->cores_per_node : MAX(workload->cores_per_node, 1);
    if (inspect_workload(&facts, workload, settings->nodes * cores_per_node, error) < 0)
        return -1;
    facts.files = (int64_t)sources->files.paths.count - (settings->sources.read.app_map != NULL);
    if (settings->out && write_folder(settings, sources, &facts, error) < 0)
        return -1;
    if (!settings->results.json)
        return print_facts(settings, workload, &facts, error);
    json_add_and_delete(&json, facts_json(&facts));
    return print_and_free(&json, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    Sources sources = {0};
    settings->sources.logs = *operands;
    if (read_settings_check(&settings->sources.read, error) < 0 ||
        figure_formats_parse(&settings->results.figures, &settings->results.formats, error) < 0)
        return EXIT_WRONG_CALL;
    int status = perform(settings, &sources, error);
    sources_free(&sources);
    options_release(profile_options, &settings->sources.profile);
    return exit_code_of(status);
}

const Command command_inspect = {
    .name = "inspect",
    .operands = "WORKLOAD...",
    .most_operands = SIZE_MAX,
    .summary = "Say what a workload holds and what would be skipped",
    .details = WORKLOAD_DETAILS,
    .examples = "  fragsim inspect examples/sacct.txt\n"
                "  fragsim inspect examples/small.swf --to 5d --out results/inspected\n",
    .settings_size = sizeof(Settings),
    .groups = {{read_options, offsetof(Settings, sources.read)},
               {machine_options, 0},
               {options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)}},
    .run = run_command,
};
