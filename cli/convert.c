/* fragsim convert */
#include <string.h>

#include "base/os/path.h"
#include "cli/command.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "resources/machine.h"
#include "workloads/anonymize.h"
#include "workloads/formats/batsim/write.h"
#include "workloads/formats/swf/write.h"
#include "workloads/formats/table/job_table.h"

typedef enum { AS_EXTENSION, AS_SWF, AS_CSV, AS_JSON } Target;

typedef struct {
    ReadSettings read;
    int64_t target, batsim_version;
    bool anonymize;
} Settings;

static const char *target_name(size_t index)
{
    static const char *const names[] = {"auto", "swf", "csv", "json", NULL};
    return names[index];
}

static const Option options[] = {
    {"output-format", OPTION_CHOICE, offsetof(Settings, target), "NAME",
     "the format to write, if OUT is - or its extension names none", .preset = "auto",
     .choices = target_name},
    {"batsim-version", OPTION_INTEGER, offsetof(Settings, batsim_version), "N",
     "write JSON for Batsim 4 or 5", .preset = "5", .least = 4, .most = 5},
    {"anonymize", OPTION_FLAG, offsetof(Settings, anonymize),
     .help = "replace job ids, users, accounts, partitions and job names with numbered ones"},
    {0},
};

static int settle_target(Settings *settings, const char *out, Error *error)
{
    const char *dot = strrchr(path_base(out), '.');
    for (Target target = AS_SWF; !settings->target && dot && target_name(target); target++)
        settings->target = span_is(span_of(dot + 1), target_name(target)) ? target : AS_EXTENSION;
    if (settings->target)
        return 0;
    return FAIL(error,
                "'%s' names no format; end it in .swf, .csv or .json, or give --output-format",
                span_excerpt(span_of(out)).text);
}

/* Whether only its state tells that some job ran into its limit. */
static bool has_early_timeout(const Workload *workload)
{
    for (size_t job = 0; job < workload->count; job++)
        if (workload->jobs[job].runtime < workload->jobs[job].estimate &&
            workload_timed_out(workload, job))
            return true;
    return false;
}

/* What changes a replay, and has no place in SWF or Batsim's JSON. */
static void add_table_only_losses(Text *losses, const Workload *workload)
{
    const char *kinds[] = {workload->requests.gpus ? "GPUs" : NULL,
                           workload->requests.memory ? "memory" : NULL,
                           workload->requests.licences ? "licences" : NULL,
                           workload->has_threads ? "threads per rank" : NULL,
                           has_early_timeout(workload) ? "TIMEOUT states" : NULL};
    size_t named = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i])
            text_format(losses, "%s%s", named++ ? ", " : "this format leaves out the jobs' ",
                        kinds[i]);
    if (named)
        text_add(losses, "; a .csv file would not\n");
    if (workload->holds.jobs)
        text_add(losses, "eligible times, dependencies and throttles are left out; a .csv file "
                         "would hold them\n");
}

static int write_as(const Settings *settings, const Workload *workload, Output *output,
                    Text *losses, Error *error)
{
    Target target = (Target)settings->target;
    SizeSource source;
    int64_t processors = machine_processors(workload, &source, error);
    if (processors < 0)
        return -1;
    if (target == AS_CSV && source == SIZE_FROM_HEADER)
        text_format(losses,
                    "a job table does not hold the machine's size, which is %lld processors; give "
                    "--nodes when you replay it\n",
                    (long long)processors);
    if (target != AS_CSV && workload->cores_per_node > 1)
        text_format(losses,
                    "this format does not hold the node counts; give --cores-per-node %d when you "
                    "replay it\n",
                    workload->cores_per_node);
    if (target != AS_CSV)
        add_table_only_losses(losses, workload);
    if (target == AS_SWF)
        return swf_write(workload, processors, output, losses, error);
    return target == AS_CSV
               ? job_table_write_with_states(workload, output, error)
               : batsim_write(workload, processors, settings->batsim_version, output, error);
}

static int write_workload(const Settings *settings, const Workload *workload, const char *out,
                          Error *error)
{
    const LeftOut *left = &workload->left_out;
    int64_t skipped = left->no_runtime + left->no_cores + left->negative_submit;
    Text losses = {0};
    Output *output = output_create(out, error);
    int status = output && write_as(settings, workload, output, &losses, error) == 0
                     ? output_commit(output, error)
                     : -1;
    if (status == 0 && skipped)
        warn("left out %lld job%s with no run time, no cores or no submit time", (long long)skipped,
             plural(skipped));
    if (status == 0)
        warn_each(&losses);
    output_destroy(output);
    text_free(&losses);
    return status;
}

static int convert(const Settings *settings, const StringList *logs, const char *out, Error *error)
{
    Workload workload = {.keeps_users = true, .keeps_extras = true};
    ReadFiles files = {0};
    int status = workload_read(&workload, logs, &settings->read, &files, error);
    if (status == 0 && path_is_among(out, words_list(&files.paths), files.paths.count))
        status = FAIL_AT(error, out, 0, "the result would replace an input; choose another file");
    if (status == 0)
        warn_of_reading(&workload, 1);
    if (status == 0 && settings->anonymize)
        status = workload_anonymize(&workload, error);
    if (status == 0)
        status = write_workload(settings, &workload, out, error);
    workload_free(&workload);
    read_files_free(&files);
    return status;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    StringList logs = {operands->items, operands->count - 1, 0};
    const char *out = operands->items[logs.count];
    if (!logs.count) {
        error_write(error, "convert needs IN and OUT, such as: fragsim convert sacct.txt jobs.swf");
        return EXIT_WRONG_CALL;
    }
    if (settle_target(settings, out, error) < 0 || read_settings_check(&settings->read, error) < 0)
        return EXIT_WRONG_CALL;
    return exit_code_of(convert(settings, &logs, out, error));
}

const Command command_convert = {
    .name = "convert",
    .operands = "IN... OUT",
    .most_operands = SIZE_MAX,
    .summary = "Rewrite a workload as SWF, a job table or Batsim's JSON",
    .details = "OUT's extension (.swf, .csv or .json) picks the format. " WORKLOAD_DETAILS,
    .examples = "  fragsim convert examples/sacct.txt shared.swf --partition batch --anonymize\n"
                "  fragsim convert examples/small.swf first.json --head 100\n",
    .settings_size = sizeof(Settings),
    .groups = {{read_options, offsetof(Settings, read)}, {options, 0}},
    .run = run_command,
};
