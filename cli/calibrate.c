/* fragsim calibrate */
#include "base/align.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/results.h"
#include "cli/terminal.h"
#include "npb_runner/calibration.h"

typedef struct {
    CalibrationSettings calibration;
    const char *out;
    bool dry_run;
    ResultSettings results;
} Settings;

static const Option options[] = {
    {"dry-run", OPTION_FLAG, offsetof(Settings, dry_run),
     .help = "print each launch and the node-hours at most, and run nothing"},
    {"out", OPTION_TEXT, offsetof(Settings, out), "DIR", "the result folder",
     .preset = "results/calibration"},
    {0},
};

static void warn_past_progress(void *progress, const char *warning)
{
    progress_end(progress);
    warn("%s", warning);
}

static int print_dry_run(Calibration *calibration, const Settings *settings, Error *error)
{
    Text out = {0};
    cJSON *json = settings->results.json ? cJSON_CreateObject() : NULL;
    int status = calibration_foresee(calibration, settings->out, &out, json, error);
    if (settings->results.json)
        json_add_and_delete(&out, json);
    if (status == 0)
        return print_and_free(&out, error);
    text_free(&out);
    return -1;
}

static bool add_row(cJSON *rows, const Field *fields, const void *record)
{
    cJSON *row = cJSON_CreateObject();
    return json_put(rows, NULL, json_if_whole(row, fields_add_json(row, fields, record)));
}

static cJSON *result_json(const Settings *settings, const Calibration *calibration,
                          const Answer *answer)
{
    bool pairs = settings->calibration.pairs;
    cJSON *json = cJSON_CreateObject();
    bool whole = json_put_text(json, "folder", settings->out) &&
                 json_put_text(json, "answer", text_string(&answer->headline));
    cJSON *rows = cJSON_AddArrayToObject(json, pairs ? "pairs" : "widths");
    for (size_t i = 0; whole && i < calibration->pairs.count; i++)
        whole = add_row(rows, pair_result_fields, &calibration->pairs.items[i]);
    for (size_t i = 0; whole && !pairs && i < calibration->results.count; i++)
        whole = add_row(rows, result_fields, &calibration->results.items[i]);
    return json_if_whole(json, whole);
}

static int print_result(const Settings *settings, const Calibration *calibration,
                        const Report *report, Error *error)
{
    Text out = {0};
    if (settings->results.json) {
        json_add_and_delete(&out, result_json(settings, calibration, &report->answer));
        return print_and_free(&out, error);
    }
    results_add_report(&out, report, &settings->results);
    results_add_location(&out, settings->out, &settings->results);
    if (calibration->pairs.count)
        text_format(&out, "Pairs: %s/pairs.csv\n", settings->out);
    else if (calibration->results.count && !settings->calibration.pairs)
        text_format(&out, "Profile: %s/profile.csv\n", settings->out);
    return print_and_free(&out, error);
}

static int perform(Calibration *calibration, const Settings *settings, Error *error)
{
    int status = calibration_run(calibration, settings->out, settings->results.force, error);
    progress_end(calibration->campaign.listener.context);
    Report *report = status < 0 ? NULL : report_load(settings->out, error);
    status = report ? results_draw(report, &settings->results, error) : -1;
    if (status == 0)
        status = print_result(settings, calibration, report, error);
    report_destroy(report);
    size_t failures = calibration->campaign.failures;
    if (status == 0 && failures)
        return FAIL(error,
                    "%zu run%s failed, and the %s holds only the others; the same command "
                    "tries again",
                    failures, plural((int64_t)failures),
                    settings->calibration.pairs ? "table" : "profile");
    return status;
}

static ExitCode run_command(void *given, const StringList *operands, Error *error)
{
    Settings *settings = given;
    Progress progress = progress_begin();
    Calibration calibration = {.campaign.listener = {progress_show, warn_past_progress, &progress}};
    ExitCode code = EXIT_WRONG_CALL;
    (void)operands;
    if (!settings->results.force && calibration_keep_kernels(&settings->calibration, settings->out))
        warn("%s was begun without ft and is, and goes on without them; for all five kernels, "
             "choose another --out",
             settings->out);
    if (settings->dry_run && settings->calibration.imports.count)
        error_write(error, "--import launches nothing, so --dry-run has no meaning with it");
    else if (figure_formats_parse(&settings->results.figures, &settings->results.formats, error) ==
                 0 &&
             calibration_check(&calibration, &settings->calibration, error) == 0)
        code = exit_code_of(
            (settings->dry_run ? print_dry_run : perform)(&calibration, settings, error));
    calibration_free(&calibration);
    return code;
}

const Command command_calibrate = {
    .name = "calibrate",
    .operands = "[PLAN.yaml]",
    .most_operands = 1,
    .takes_plan = true,
    .summary = "Time programs with and without extra nodes, and write a profile",
    .details =
        "It runs the same ranks on the nodes that they need and on more, under live counters. "
        "With --pairs it times each program alone and beside each, on half of every node. "
        "With no launcher, the nodes are parts of this machine. A plan holds these options "
        "as 'key: value' lines, and the command line overrides it. Running it again keeps "
        "the finished runs.",
    .examples =
        "  fragsim calibrate --kernels mg --class S --ranks 2 --extra-nodes 0,1 --repeats 2\n"
        "  fragsim calibrate --pairs --kernels cg,mg --class W --repeats 2 --dry-run\n"
        "  fragsim calibrate --command './solver in.dat' --app solver --precision 2% --dry-run\n",
    .settings_size = sizeof(Settings),
    .groups = {{calibration_subject_options, offsetof(Settings, calibration)},
               {calibration_pair_options, offsetof(Settings, calibration)},
               {calibration_method_options, offsetof(Settings, calibration)},
               {options, 0},
               {result_options, offsetof(Settings, results)},
               {figure_options, offsetof(Settings, results.figures)}},
    .run = run_command,
};
