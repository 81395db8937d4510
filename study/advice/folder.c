#include "study/advice/folder.h"

#include "study/advice/decided.h"
#include "study/fit/folder.h"
#include "study/replay/run_folder.h"

cJSON *advice_manifest(const Advising *advising, const SourceSettings *files)
{
    const AdvisedSite *site = &advising->site;
    cJSON *manifest = manifest_create("advise", span_of(workload_name(files).text));
    cJSON *options = manifest_options(manifest);
    bool is_builtin = site->sources->profile.only_winners && files->profile.sources.count == 1;
    return json_if_whole(manifest,
                         options_add_json(options, replay_options, &site->settings) &&
                             options_add_json(options, tolerance_options, &advising->tolerance) &&
                             manifest_note_defaults(manifest, replay_options) &&
                             sources_describe(site->sources, files, manifest) &&
                             cJSON_AddBoolToObject(manifest, "builtin_profile", is_builtin));
}

/* The rule for Slurm to apply, as options of `run`. */
static bool add_rule(cJSON *json, const Advising *advising)
{
    static const size_t options[] = {REPLAY_OPTION(fragment), REPLAY_OPTION(width),
                                     REPLAY_OPTION(min_efficiency), REPLAY_OPTION(max_width),
                                     REPLAY_OPTION(limit_rule)};
    ReplaySettings fixed = decision_candidate(advising->decision)->setting;
    fixed.max_width = decision_rule(advising->decision).most_nodes;
    if (decision_advice(advising->decision) < ADVICE_TRIAL)
        return cJSON_AddNullToObject(json, "rule");
    cJSON *object = cJSON_AddObjectToObject(json, "rule");
    bool whole = object;
    for (size_t i = 0; whole && i < COUNT_OF(options); i++) {
        const Option *option = &replay_options[options[i]];
        whole = json_put(object, option_key(option->name).text, option_json(option, &fixed));
    }
    return whole;
}

cJSON *advice_json(const Advising *advising)
{
    Machine machine = advising->site.machine;
    cJSON *json = cJSON_CreateObject();
    return json_if_whole(
        json,
        cJSON_AddNumberToObject(json, "version", ADVICE_VERSION) &&
            decision_add_json(json, advising->decision) && add_rule(json, advising) &&
            cJSON_AddNumberToObject(json, "nodes", machine.nodes) &&
            cJSON_AddNumberToObject(json, "cores_per_node", machine.cores_per_node) &&
            json_put_real(json, "judged_from", (double)advising->question.judged_from / SECOND) &&
            json_put(json, "ways", ways_json(advising->ways)));
}

bool advice_is_deployable(const Advising *advising)
{
    return decision_advice(advising->decision) >= ADVICE_TRIAL &&
           !evidence_fails(advising->decision->evidence, CHECK_MEASURED);
}

int advice_add_tables(Folder *folder, const Advising *advising, Error *error)
{
    return decision_write(advising->decision, folder, error) < 0 ||
                   ways_write(advising->ways, folder, error) < 0
               ? -1
               : sources_write_speeds(advising->site.sources, advising->site.machine, folder,
                                      error);
}

/* An earlier advice's jobs already name their apps, by the map that lies beside them. */
static int add_app_map(Folder *folder, const Fitted *fitted, const char *given, Error *error)
{
    Path earlier;
    if (!given && fitted) {
        if (path_beside(&earlier, fitted->site.text, ADVISED_APP_MAP, error) < 0)
            return -1;
        given = path_exists(earlier.text) ? earlier.text : NULL;
    }
    return given ? folder_add_copy(folder, ADVISED_APP_MAP, given, error) : 0;
}

static int add_site(Folder *folder, const char *guarded, const AdvisedSite *site, Error *error)
{
    if (site->is_fitted_here)
        return fit_add_files(folder, guarded, &site->fit, &site->verdict, error);
    if (site->sources->fitted)
        return fit_copy_files(folder, site->sources, error);
    NodeGroup group;
    Cluster cluster = replay_cluster(&(Replay){.settings = site->settings}, site->inputs, &group);
    Output *output = folder_add(folder, FITTED_SITE, error);
    if (output)
        cluster_add_yaml(output_text(output), &cluster);
    return output ? 0 : -1;
}

int advice_add_model(Folder *folder, const char *guarded, const Advising *advising,
                     const SourceSettings *files, Error *error)
{
    const Sources *sources = advising->site.sources;
    Output *json = folder_add(folder, ADVICE_FILE, error);
    Output *profile = json ? folder_add(folder, ADVISED_PROFILE, error) : NULL;
    if (!profile)
        return -1;
    json_add_and_delete(output_text(json), advice_json(advising));
    profile_add_csv(output_text(profile), &sources->profile);
    return add_app_map(folder, sources->fitted, files->read.app_map, error) < 0
               ? -1
               : add_site(folder, guarded, &advising->site, error);
}
