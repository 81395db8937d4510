/* fragsim indicators */
#include "base/folders/manifest.h"
#include "base/os/path.h"
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "study/operation/fleet.h"

typedef struct {
    OperationSettings machine;
    const char *by, *fleet, *out;
    ResultSettings results;
} Settings;

enum { BY_NONE, BY_MONTH, BY_APP };

static const char *grouping_name(size_t index)
{
    static const char *const names[] = {"none", "month", "app", NULL};
    return names[index];
}

#define AT(member) offsetof(Settings, member)

static const Option file_options[] = {
    {"cluster", OPTION_TEXT, AT(machine.cluster), "FILE",
     .help = "the machine as a file, with its peak performance and storage"},
    {"events", OPTION_TEXT, AT(machine.events), "FILE", .help = "downtime and failures"},
    {"fleet", OPTION_TEXT, AT(fleet), "FILE",
     .help = "several machines, each with its log, in place of LOG"},
    {"park", OPTION_TEXT, AT(fleet), "FILE", .help = "the same as --fleet"},
    {"out", OPTION_TEXT, AT(out), "DIR", .help = "write the tables, figures and a report"},
    {0},
};

static const Option options[] = {
    {"nodes", OPTION_INTEGER, AT(machine.nodes), "K",
     "nodes in the machine (default: the log's processors / P)", .least = 1, .most = NODE_LIMIT},
    {"cores-per-node", OPTION_INTEGER, AT(machine.cores_per_node), "P",
     "cores in a node (default: as the log shows, else 1)", .least = 1,
     .most = CORES_PER_NODE_LIMIT},
    {"by", OPTION_TEXT, AT(by), "LIST", "also give figures for each of these, as in app,month",
     .preset = "none", .choices = grouping_name, .joiner = ","},
    {0},
};

/* A `none` takes back what came before it. */
static int read_groupings(Settings *settings, Error *error)
{
    static const char *const spellings[2][2] = {{"none", "month"}, {"app", "app,month"}};
    OperationSettings *machine = &settings->machine;
    for (Span rest = span_of(settings->by ? settings->by : ""); rest.size;) {
        int by =
            name_lookup(grouping_name, span_excerpt(span_take_item(&rest)).text, "--by", error);
        if (by < 0)
            return -1;
        machine->by_month = by != BY_NONE && (machine->by_month || by == BY_MONTH);
        machine->by_app = by != BY_NONE && (machine->by_app || by == BY_APP);
    }
    settings->by = spellings[machine->by_app][machine->by_month];
    return 0;
}

static int check_call(Settings *settings, Error *error)
{
    const OperationSettings *machine = &settings->machine;
    bool has_size = machine->nodes || machine->cores_per_node;
    if (settings->fleet &&
        (machine->sources.logs.count || machine->cluster || machine->events || has_size))
        return FAIL(
            error,
            "the fleet file gives each machine's log, size and events, so leave them out here");
    if (!settings->fleet && !machine->sources.logs.count)
        return FAIL(error, "indicators needs LOG, or --fleet");
    if (machine->cluster && has_size)
        return FAIL(error, "the cluster file gives the machine, so leave out --%s",
                    machine->nodes ? "nodes" : "cores-per-node");
    if (read_settings_check(&machine->sources.read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static cJSON *manifest_for(const Settings *settings)
{
    const SourceSettings *sources = &settings->machine.sources;
    cJSON *manifest = manifest_create(
        "indicators", path_stem(settings->fleet ? settings->fleet : sources->logs.items[0]));
    return json_if_whole(
        manifest, options_add_json(manifest_options(manifest), options, settings) &&
                      options_add_json(manifest_options(manifest), read_options, &sources->read) &&
                      manifest_note_defaults(manifest, options) &&
                      manifest_note_defaults(manifest, read_options));
}

static int fill_folder(Folder *folder, const Fleet *fleet, Error *error)
{
    Output *json = folder_add(folder, "summary.json", error);
    Output *csv = json ? folder_add(folder, "summary.csv", error) : NULL;
    Output *timeline = csv ? folder_add(folder, "timeline.csv", error) : NULL;
    if (!timeline)
        return -1;
    if (fleet->machines->apps) {
        Output *apps = folder_add(folder, "apps.csv", error);
        if (!apps)
            return -1;
        fleet_add_apps_csv(output_text(apps), fleet);
    }
    json_add_and_delete(output_text(json), fleet_json(fleet));
    fleet_add_csv(output_text(csv), fleet);
    fleet_add_timeline(output_text(timeline), fleet);
    return folder_commit(folder, error);
}

static int write_folder(const Settings *settings, const Fleet *fleet, OperationNotes *notes,
                        Error *error)
{
    Folder *folder = folder_create(settings->out, notes->manifest, settings->results.force, error);
    notes->manifest = NULL;
    if (folder)
        folder_protect(folder,
                       &(StringList){(const char **)notes->paths.items, notes->paths.count, 0});
    int status = folder ? fill_folder(folder, fleet, error) : -1;
    folder_destroy(folder);
    return status < 0 ? -1 : results_draw_folder(settings->out, &settings->results, error);
}

static int perform(const Settings *settings, Fleet *fleet, OperationNotes *notes, Error *error)
{
    Text out = {0};
    if (settings->out && !(notes->manifest = manifest_for(settings)))
        return FAIL_MEMORY(error);
    if ((settings->fleet ? fleet_measure(fleet, settings->fleet, &settings->machine, notes, error)
                         : operation_measure(&fleet->machines[fleet->count++], &settings->machine,
                                             notes, error)) < 0)
        return -1;
    warn_each(&notes->warnings);
    if (settings->out && write_folder(settings, fleet, notes, error) < 0)
        return -1;
    if (settings->results.json) {
        json_add_and_delete(&out, fleet_json(fleet));
        return print_and_free(&out, error);
    }
    LooseTable tables[] = {{.name = "summary.csv"}, {.name = "apps.csv"}, {0}};
    fleet_add_csv(&tables[0].csv, fleet);
    fleet_add_apps_csv(&tables[1].csv, fleet);
    if (results_add_tables(&out, manifest_create("indicators", span_of("")), tables,
                           &settings->results, error) < 0)
        return -1;
    if (settings->results.verbose) {
        text_add_char(&out, '\n');
        fleet_add_table(&out, fleet);
    }
    if (settings->out)
        results_add_location(&out, settings->out, &settings->results);
    return print_and_free(&out, error);
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    Fleet fleet = {.count = 0};
    OperationNotes notes = {0};
    settings->machine.sources.logs = *operands;
    if (read_groupings(settings, error) < 0 || check_call(settings, error) < 0)
        return EXIT_WRONG_CALL;
    int status = perform(settings, &fleet, &notes, error);
    fleet_free(&fleet);
    cJSON_Delete(notes.manifest);
    words_free(&notes.paths);
    text_free(&notes.warnings);
    return exit_code_of(status);
}

const Command command_indicators = {
    .name = "indicators",
    .operands = "LOG...",
    .most_operands = SIZE_MAX,
    .operands_are_optional = true,
    .summary = "Give a machine's availability, load and reliability from its log",
    .details = "They rest on the starts that the log recorded. " WORKLOAD_DETAILS,
    .examples = "  fragsim indicators examples/sacct.txt\n"
                "  fragsim indicators examples/hybrid.csv --cluster examples/cluster.yaml --events "
                "examples/events.csv --by month\n"
                "  fragsim indicators examples/sacct.txt --by app\n"
                "  fragsim indicators --fleet examples/fleet.yaml --out results/fleet\n",
    .settings_size = sizeof(Settings),
    .groups = {{file_options, 0},
               {options, 0},
               {read_options, AT(machine.sources.read)},
               {result_options, AT(results)},
               {figure_options, AT(results.figures)}},
    .run = run_command,
};
