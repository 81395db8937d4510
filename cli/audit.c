/* fragsim audit */
#include "base/folders/folder.h"
#include "base/os/path.h"
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "deploy/audit/blocks.h"
#include "deploy/audit/correction.h"
#include "deploy/audit/tables.h"

typedef struct {
    ProfileSettings profile;
    double least_gain;
    const char *out;
    ReadSettings read;
    ResultSettings results;
} Settings;

typedef struct {
    Profile profile;
    Workload workload;
    ReadFiles files;
    Experiment experiment;
    Audit audit;
} Work;

#define AT(member) offsetof(Settings, member)

static const Option file_options[] = {
    {"profile", OPTION_LIST, AT(profile.sources), "NAME|FILE",
     .help = "the profile that was deployed, for --out to correct; may be repeated"},
    {"out", OPTION_TEXT, AT(out), "DIR",
     .help = "write the tables, a report and the corrected profile"},
    {0},
};

static const Option options[] = {
    {"least-gain", OPTION_PERCENT, AT(least_gain), "PERCENT",
     "an app is worth widening if it runs this much faster", .preset = "5", .most = 1000},
    {0},
};

static const struct {
    const char *name;
    void (*add)(Text *out, const Audit *audit);
} tables[] = {{"summary.csv", audit_add_apps_csv},
              {"widths.csv", audit_add_widths_csv},
              {"left_alone.csv", audit_add_left_csv}};

static cJSON *manifest_for(const Settings *settings, const Work *work)
{
    const Words *logs = &work->files.paths;
    const StringList *profiles = &settings->profile.sources;
    cJSON *manifest = manifest_create("audit", path_stem(logs->items[0]));
    cJSON *values = manifest_options(manifest);
    bool whole = options_add_json(values, options, settings) &&
                 options_add_json(values, dump_options, &settings->read) &&
                 options_add_json(values, profile_select_options, &settings->profile) &&
                 manifest_note_defaults(manifest, options) &&
                 manifest_note_defaults(manifest, dump_options) &&
                 manifest_note_defaults(manifest, profile_select_options);
    for (size_t i = 0; whole && settings->out && i < logs->count; i++)
        whole = manifest_add_input(manifest, "workload", logs->items[i], work->files.digests[i]);
    for (size_t i = 0; whole && i < profiles->count; i++)
        whole =
            manifest_add_input(manifest, "profile", profiles->items[i], work->profile.digests[i]);
    return json_settle(json_if_whole(manifest, whole));
}

static int fill_folder(Folder *folder, const Audit *audit, Error *error)
{
    Output *output = folder_add(folder, "summary.json", error);
    if (output)
        json_add_and_delete(output_text(output), audit_json(audit));
    for (size_t i = 0; output && i < COUNT_OF(tables); i++)
        if ((output = folder_add(folder, tables[i].name, error)))
            tables[i].add(output_text(output), audit);
    if (output && audit->profile && (output = folder_add(folder, "profile.csv", error)) &&
        audit_add_profile(output_text(output), audit, error) < 0)
        return -1;
    return output ? folder_commit(folder, error) : -1;
}

static int write_folder(const Settings *settings, const Work *work, Error *error)
{
    const Words *logs = &work->files.paths;
    StringList log_list = {(const char **)logs->items, logs->count, 0};
    cJSON *manifest = manifest_for(settings, work);
    if (!manifest)
        return FAIL_MEMORY(error);
    Folder *folder = folder_create(settings->out, manifest, settings->results.force, error);
    if (folder) {
        folder_protect(folder, &log_list);
        folder_protect(folder, &settings->profile.sources);
    }
    int status = folder ? fill_folder(folder, &work->audit, error) : -1;
    folder_destroy(folder);
    return status < 0 ? -1 : results_draw_folder(settings->out, &settings->results, error);
}

static int print_answer(const Settings *settings, const Work *work, Error *error)
{
    Text out = {0};
    LooseTable loose[COUNT_OF(tables) + 1] = {{0}};
    if (settings->results.json) {
        json_add_and_delete(&out, audit_json(&work->audit));
        return print_and_free(&out, error);
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loose[i].name = tables[i].name;
        tables[i].add(&loose[i].csv, &work->audit);
    }
    if (results_add_tables(&out, manifest_for(settings, work), loose, &settings->results, error) <
        0)
        return -1;
    if (settings->out)
        results_add_location(&out, settings->out, &settings->results);
    if (settings->out && work->audit.profile)
        text_format(&out, "Corrected profile: %s/profile.csv\n", settings->out);
    return print_and_free(&out, error);
}

/* The promise in a job's comment then stands in for the profile's. */
static void warn_of_other_profile(const Audit *audit)
{
    for (size_t i = 0; audit->profile && i < audit->width_count; i++) {
        const AuditRow *row = &audit->widths[i];
        if (row->curve.curve)
            continue;
        warn("the profile has no curve that takes '%s' with %lld ranks from %lld to %lld nodes; is "
             "it the one that was deployed, and is --threads-per-core right?",
             span_excerpt(span_of(audit->experiment->apps.spellings[row->app])).text,
             (long long)row->ranks, (long long)row->base_nodes, (long long)row->nodes);
        return;
    }
}

static int perform(Settings *settings, const StringList *logs, Work *work, Error *error)
{
    bool has_profile = settings->profile.sources.count;
    work->files.wants_digests = settings->out;
    work->audit = (Audit){&work->experiment, has_profile ? &work->profile : NULL,
                          .least_speedup = 1 + settings->least_gain / 100};
    if ((has_profile && profile_read(&work->profile, &settings->profile, error) < 0) ||
        experiment_read(&work->experiment, &work->workload, logs, &settings->read, &work->files,
                        error) < 0 ||
        experiment_form_blocks(&work->experiment, error) < 0 ||
        audit_perform(&work->audit, error) < 0)
        return -1;
    warn_of_bad_lines(&work->workload);
    warn_each(&work->profile.warnings);
    warn_of_other_profile(&work->audit);
    if (settings->out && write_folder(settings, work, error) < 0)
        return -1;
    return print_answer(settings, work, error);
}

static int check_call(Settings *settings, Error *error)
{
    if (settings->profile.select.count && !settings->profile.sources.count)
        return FAIL(error, "--select needs --profile");
    if (read_settings_check(&settings->read, error) < 0)
        return -1;
    return figure_formats_parse(&settings->results.figures, &settings->results.formats, error);
}

static ExitCode run_command(void *settings, const StringList *operands, Error *error)
{
    Work work = {.experiment = {0}};
    if (check_call(settings, error) < 0)
        return EXIT_WRONG_CALL;
    int status = perform(settings, operands, &work, error);
    audit_release(&work.audit);
    experiment_free(&work.experiment);
    read_files_free(&work.files);
    workload_free(&work.workload);
    profile_free(&work.profile);
    return exit_code_of(status);
}

const Command command_audit = {
    .name = "audit",
    .operands = "LOG...",
    .most_operands = SIZE_MAX,
    .summary = "Measure what the jobs that Slurm widened really gained",
    .details = "LOG is the output of sacct with AdminComment, from after the script of 'fragsim "
               "deploy' was installed. Each app's widened jobs are set against its controls.",
    .examples = "  fragsim audit examples/audit/sacct.txt\n"
                "  fragsim audit examples/audit/sacct.txt --profile examples/audit/profile.csv "
                "--out results/audit\n",
    .settings_size = sizeof(Settings),
    .groups = {{file_options, 0},
               {options, 0},
               {profile_select_options, AT(profile)},
               {dump_options, AT(read)},
               {result_options, AT(results)},
               {figure_options, AT(results.figures)}},
    .run = run_command,
};
