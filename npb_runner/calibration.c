#include "npb_runner/calibration.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "base/os/process.h"
#include "npb_runner/launch/dry_run.h"
#include "npb_runner/launch/pair_campaign.h"
#include "npb_runner/records/import.h"
#include "npb_runner/results/pair_tables.h"
#include "npb_runner/results/tables.h"

void calibration_free(Calibration *calibration)
{
    pair_results_free(&calibration->pairs);
    results_free(&calibration->results);
    journal_close(&calibration->campaign.journal);
    cJSON_Delete(calibration->campaign.runs);
    folder_destroy(calibration->folder);
    site_close(&calibration->site);
    calibration_plan_free(&calibration->plan);
    text_free(&calibration->emulated_node);
}

bool calibration_keep_kernels(CalibrationSettings *settings, const char *path)
{
    if (settings->npb || settings->kernels.count != 1 ||
        strcasecmp(settings->kernels.items[0], "all") != 0)
        return false;
    Error unused;
    cJSON *manifest = manifest_read(path, &unused);
    const cJSON *kernels = cJSON_GetObjectItem(manifest_options(manifest), "kernels");
    bool keeps = cJSON_GetArraySize(kernels) > 0;
    JSON_EACH (kernel, kernels)
        keeps &= cJSON_IsString(kernel) && plan_is_default_kernel(kernel->valuestring);
    cJSON_Delete(manifest);
    if (keeps)
        settings->kernels.count = 0;
    return keeps;
}

int calibration_check(Calibration *calibration, const CalibrationSettings *settings, Error *error)
{
    calibration->plan.settings = settings;
    if (calibration_settings_check(settings, error) < 0)
        return -1;
    if (settings->imports.count)
        return import_check(settings, error);
    return site_check_settings(settings, error) < 0
               ? -1
               : plan_programs(&calibration->plan, settings, error);
}

static int prepare(Calibration *calibration, Error *error)
{
    Plan *plan = &calibration->plan;
    Campaign *campaign = &calibration->campaign;
    campaign->pad = (Launchpad){plan, &calibration->site, .companions = &calibration->companions};
    if (!(campaign->runs = cJSON_CreateArray()))
        return FAIL_MEMORY(error);
    if (plan->settings->imports.count)
        return 0;
    if (companions_find(&calibration->companions, plan, error) < 0 ||
        programs_find(plan, &calibration->companions, error) < 0 ||
        site_survey(&calibration->site, plan->settings, error) < 0 ||
        plan_fit(plan, &calibration->site, error) < 0 ||
        launch_probe(&campaign->pad, &calibration->emulated_node, error) < 0)
        return -1;
    for (size_t i = 0; i < plan->left_out.count; i++) {
        Error warning;
        error_write(&warning, "left out: %s", plan->left_out.items[i]);
        campaign->listener.warn(campaign->listener.context, warning.text);
    }
    return 0;
}

static Time longest_of(const Campaign *campaign)
{
    return campaign->pad.plan->settings->pairs ? pair_campaign_count(campaign).longest
                                               : campaign_longest(campaign);
}

int calibration_foresee(Calibration *calibration, const char *path, Text *out, cJSON *json,
                        Error *error)
{
    if (prepare(calibration, error) < 0 ||
        path_format(&calibration->campaign.pad.folder, error, "%s", path) < 0)
        return -1;
    return dry_run_describe(&calibration->campaign, longest_of(&calibration->campaign), out, json,
                            error);
}

/* Adds a text to one of the manifest's lists, unless it is there. */
static bool list_once(cJSON *options, const char *key, const char *text)
{
    cJSON *list = cJSON_GetObjectItem(options, key);
    JSON_EACH (item, list)
        if (strcmp(item->valuestring, text) == 0)
            return true;
    return json_put_text(list, NULL, text);
}

static bool list_counts(cJSON *options, const char *key, const Counts *counts)
{
    for (size_t i = 0; i < counts->count; i++)
        if (!json_put_real(cJSON_GetObjectItem(options, key), NULL, counts->items[i]))
            return false;
    return true;
}

/* The lists are those of the plan, so that another way to write them is the same calibration. */
static bool describe_subject(const Plan *plan, CalibrationSettings settings, cJSON *options)
{
    settings.kernels = settings.classes = settings.ranks = settings.extra_nodes =
        settings.placement = (StringList){0};
    bool whole = options_add_json(options, calibration_subject_options, &settings) &&
                 list_counts(options, "ranks", &plan->ranks) &&
                 list_counts(options, "extra_nodes", &plan->extra_nodes);
    /* So that a folder of a release without the option goes on. */
    if (!settings.threads_per_rank)
        cJSON_DeleteItemFromObject(options, "threads_per_rank");
    if (settings.pairs)
        whole = whole && options_add_json(options, calibration_pair_options, &settings);
    for (size_t i = 0; whole && i < plan->count && !plan->series[i].line; i++)
        whole = list_once(options, "kernels", plan->series[i].app) &&
                list_once(options, "class", plan->series[i].class);
    for (size_t i = 0; whole && i < plan->placements.count; i++)
        whole = list_once(options, "placement", plan->placements.items[i]);
    return whole;
}

/* So that the runs of two MPIs are never mixed. A folder that names none is Open MPI's, or one of
 * srun, under which mpirun says little of the program. */
static bool describe_mpi(const Site *site, cJSON *options)
{
    return site->mpi != &family_mpich || site->launcher == &launcher_slurm ||
           json_put_text(options, "mpi", "mpich");
}

static bool describe_plan(const Calibration *calibration, cJSON *manifest)
{
    const Plan *plan = &calibration->plan;
    CalibrationSettings settings = *plan->settings;
    Span node = text_span(&calibration->emulated_node);
    cJSON *left_out = cJSON_AddArrayToObject(manifest, "left_out");
    for (size_t i = 0; i < plan->left_out.count; i++)
        if (!json_put_text(left_out, NULL, plan->left_out.items[i]))
            return false;
    settings.cores_per_node = plan->launcher ? plan->cores_per_node : settings.cores_per_node;
    span_take_until(&node, ' ');
    return describe_subject(plan, settings, manifest_options(manifest)) &&
           describe_mpi(&calibration->site, manifest_options(manifest)) &&
           json_put_text(manifest_options(manifest), "launcher",
                         plan->launcher ? plan->launcher : "import") &&
           json_put_text(manifest_options(manifest), "emulated_node", node.size ? node.at : NULL) &&
           options_add_json(cJSON_AddObjectToObject(manifest, "method"), calibration_method_options,
                            &settings);
}

static int open_folder(Calibration *calibration, const char *path, bool force, Error *error)
{
    const CalibrationSettings *settings = calibration->plan.settings;
    cJSON *manifest = manifest_create("calibrate", span_of(path_base(path)));
    int status = describe_plan(calibration, manifest) ? 0 : FAIL_MEMORY(error);
    if (status == 0)
        status = settings->imports.count
                     ? import_runs(settings, calibration->campaign.runs, manifest, error)
                     : programs_describe(&calibration->plan, manifest, error);
    if (status < 0) {
        cJSON_Delete(manifest);
        return -1;
    }
    calibration->folder = folder_create(path, manifest, force, error);
    return calibration->folder ? folder_lock(calibration->folder, error) : -1;
}

static void warn_of_import(const Listener *listener, const cJSON *run)
{
    Error warning;
    error_write(&warning, "%s:%.0f: this run does not count: %s", json_text(run, "file"),
                json_number(run, "line"), json_text(run, "reason"));
    listener->warn(listener->context, warning.text);
}

static int write_imports(Calibration *calibration, Error *error)
{
    Output *output = folder_add(calibration->folder, RUNS_FILE, error);
    if (!output)
        return -1;
    JSON_EACH (run, calibration->campaign.runs) {
        json_add_line(output_text(output), run);
        if (!run_is_good(run, KIND_TIMED))
            warn_of_import(&calibration->campaign.listener, run);
    }
    return 0;
}

static int open_journal(Calibration *calibration, const char *path, Error *error)
{
    static const char *const folders[] = {LOGS_FOLDER, SAMPLES_FOLDER};
    Campaign *campaign = &calibration->campaign;
    Path file;
    if (folder_claim(calibration->folder, RUNS_FILE, error) < 0 ||
        folder_claim(calibration->folder, LOGS_FOLDER, error) < 0 ||
        folder_claim(calibration->folder, SAMPLES_FOLDER, error) < 0 ||
        folder_begin(calibration->folder, error) < 0)
        return -1;
    if (!realpath(path, campaign->pad.folder.text))
        return FAIL_SYSTEM(error, path, "open the folder");
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (path_format(&file, error, "%s/%s", path, folders[i]) < 0 ||
            path_make_folders(file.text, error) < 0)
            return -1;
    if (path_format(&file, error, "%s/" RUNS_FILE, path) < 0)
        return -1;
    return journal_open(&campaign->journal, file.text, runs_add_line, campaign->runs, error);
}

static int measure(Calibration *calibration, Error *error)
{
    Site *site = &calibration->site;
    Campaign *campaign = &calibration->campaign;
    bool pairs = calibration->plan.settings->pairs;
    Time longest = longest_of(campaign);
    int status = 0;
    interrupts_hold();
    if (longest && site->launcher->open)
        status = site->launcher->open(site, site_request(site, calibration->plan.widest, longest),
                                      error);
    if (status == 0 && (status = (pairs ? pair_campaign_run : campaign_run)(campaign, error)) < 0)
        error_append(error, "; the finished runs are kept, and the same command goes on from them");
    site_close(site);
    interrupts_release();
    return status;
}

static int write_tables(Calibration *calibration, const char *path, Error *error)
{
    const cJSON *runs = calibration->campaign.runs;
    Results *results = &calibration->results;
    if (results_gather(results, runs, error) < 0)
        return -1;
    if (!calibration->plan.settings->pairs)
        return calibration_tables_write(calibration->folder, path, results, runs, error);
    return pair_results_gather(&calibration->pairs, results, runs, error) < 0
               ? -1
               : pair_tables_write(calibration->folder, &calibration->pairs, results, runs, error);
}

int calibration_run(Calibration *calibration, const char *path, bool force, Error *error)
{
    if (prepare(calibration, error) < 0 || open_folder(calibration, path, force, error) < 0)
        return -1;
    if (calibration->plan.settings->imports.count
            ? write_imports(calibration, error) < 0
            : open_journal(calibration, path, error) < 0 || measure(calibration, error) < 0)
        return -1;
    return write_tables(calibration, path, error) < 0 ? -1
                                                      : folder_commit(calibration->folder, error);
}
