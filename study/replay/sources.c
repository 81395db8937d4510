#include "study/replay/sources.h"

#include <stdlib.h>

#include "base/os/cpu.h"
#include "profiles/coefficients.h"
#include "profiles/pair_output.h"

int sources_read(Sources *sources, SourceSettings *settings, bool digests, Error *error)
{
    Workload *workload = &sources->workload;
    sources->vectors = cpu_has_vectors();
    sources->files.wants_digests = digests;
    workload->keeps_users = settings->needs_users || settings->plugins.first;
    if (!sources->fitted && fitted_open(&sources->fitted, &settings->logs, error) < 0)
        return -1;
    const char *fitted_log = sources->fitted ? sources->fitted->workload.text : NULL;
    StringList logs = fitted_log ? (StringList){&fitted_log, 1, 0} : settings->logs;
    if (fitted_log && *sources->fitted->profile.text && !settings->profile.sources.count &&
        !string_list_add(&settings->profile.sources, sources->fitted->profile.text))
        return FAIL_MEMORY(error);
    if (profile_read(&sources->profile, &settings->profile, error) < 0 ||
        (settings->pairs.file &&
         pair_table_read(&sources->pairs, settings->pairs.file, error) < 0) ||
        site_files_read_true_profiles(&sources->site, &sources->profile, settings->profile.select,
                                      error) < 0 ||
        site_files_read_true_pairs(&sources->site, &sources->pairs, error) < 0 ||
        site_files_read_clusters(&sources->site, workload, error) < 0 ||
        (settings->logs.count &&
         workload_read(workload, &logs, &settings->read, &sources->files, error) < 0))
        return -1;
    if (sources->fitted)
        fitted_allow_resizing(sources->fitted, &sources->site);
    return site_files_read_events(&sources->site, workload, &settings->read, error);
}

void sources_free(Sources *sources)
{
    workload_free(&sources->workload);
    profile_free(&sources->profile);
    pair_table_free(&sources->pairs);
    read_files_free(&sources->files);
    site_files_free(&sources->site);
    fitted_destroy(sources->fitted);
    *sources = (Sources){0};
}

ReplayInputs sources_inputs(const Sources *sources)
{
    return (ReplayInputs){&sources->workload, &sources->profile, .vectors = sources->vectors,
                          .files = &sources->site,
                          .pairs = sources->pairs.case_count ? &sources->pairs : NULL};
}

int32_t sources_cores_per_node(const Sources *sources)
{
    int32_t of_log = sources->workload.cores_per_node;
    return of_log ? of_log : MAX(sources->pairs.cores_per_node, 1);
}

static StringList file_list(const Sources *sources)
{
    return (StringList){(const char **)sources->files.paths.items, sources->files.paths.count, 0};
}

static bool add_inputs(cJSON *manifest, const char *role, const StringList *paths,
                       const Digest *digests)
{
    for (size_t i = 0; digests && i < paths->count; i++)
        if (!manifest_add_input(manifest, role, paths->items[i], digests[i]))
            return false;
    return true;
}

/* A generated mix names its programs. */
static bool add_pair_traits(const Sources *sources, cJSON *pairs)
{
    return cJSON_AddBoolToObject(pairs, "emulated", sources->pairs.emulated) &&
           cJSON_AddBoolToObject(pairs, "at_random",
                                 sources->workload.count && !sources->workload.names_apps);
}

bool sources_add_traits(const Sources *sources, cJSON *manifest)
{
    cJSON *profile = cJSON_AddObjectToObject(manifest, "profile");
    return cJSON_AddBoolToObject(profile, "only_winners", sources->profile.only_winners) &&
           cJSON_AddBoolToObject(profile, "emulated", sources->profile.emulated) &&
           (!sources->pairs.case_count ||
            add_pair_traits(sources, cJSON_AddObjectToObject(manifest, "pairs")));
}

bool sources_describe(const Sources *sources, const SourceSettings *settings, cJSON *manifest)
{
    cJSON *options = manifest_options(manifest);
    StringList files = file_list(sources);
    ReadSettings read = settings->read;
    /* Files count by their digests and not by their paths, so --profile is left out. */
    read.app_map = read.app_map ? "given" : NULL;
    /* An Alea log's size comes from a file beside it, which has no digest. */
    int64_t processors = sources->workload.stated_processors;
    return options_add_json(options, read_options, &read) &&
           (!processors ||
            cJSON_AddNumberToObject(options, "stated_processors", (double)processors)) &&
           options_add_json(options, profile_select_options, &settings->profile) &&
           add_inputs(manifest, "workload", &files, sources->files.digests) &&
           add_inputs(manifest, "profile", &settings->profile.sources, sources->profile.digests) &&
           (!settings->pairs.file ||
            manifest_add_input(manifest, "pairs", settings->pairs.file, sources->pairs.digest)) &&
           plugins_describe(&settings->plugins, manifest) &&
           site_files_describe(&sources->site, manifest) &&
           manifest_note_defaults(manifest, read_options) &&
           manifest_note_defaults(manifest, profile_select_options) &&
           sources_add_traits(sources, manifest);
}

int sources_write_speeds(const Sources *sources, Machine machine, Folder *folder, Error *error)
{
    Output *output = folder_add(folder, "curves.csv", error);
    if (!output)
        return -1;
    coefficients_add_csv(output_text(output), &sources->profile);
    if (!sources->pairs.case_count)
        return 0;
    if (!(output = folder_add(folder, "pairs.csv", error)))
        return -1;
    pair_table_add_csv(output_text(output), &sources->pairs, machine.cores_per_node);
    return 0;
}

void sources_protect(const Sources *sources, const SourceSettings *settings, Folder *folder)
{
    StringList files = file_list(sources);
    folder_protect(folder, &files);
    folder_protect(folder, &settings->plugins.paths);
    folder_protect(folder, &settings->profile.sources);
    const char *pairs = settings->pairs.file;
    folder_protect(folder, &(StringList){&pairs, pairs != NULL, 0});
    site_files_protect(&sources->site, folder);
}
