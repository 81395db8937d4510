#include "deploy/folder.h"

#include <string.h>

#include "base/embedded.h"
#include "base/folders/folder.h"
#include "deploy/script.h"

#define DEPLOYED_PROFILE "profile.csv"
#define SUMMARY_MARK "{summary}"

static size_t count_widened_apps(const WidthTable *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->list_count; i++)
        count += !i || table->lists[i].app != table->lists[i - 1].app;
    return count;
}

static size_t count_rules(const Deployment *deployment)
{
    return deployment->map ? app_map_count(deployment->map) : 0;
}

static int32_t widest(const WidthTable *table)
{
    int32_t most = 0;
    for (size_t i = 0; i < table->span_count; i++)
        most = MAX(most, table->spans[i].width.nodes);
    return most;
}

void deployment_add_summary(Text *out, const Deployment *deployment)
{
    const DeploySettings *settings = deployment->settings;
    bool is_range = deploy_is_range(settings);
    int64_t apps = (int64_t)deployment->profile.apps.count;
    text_add(out, settings->shadow ? "The script changes no job. It only records where it would "
                                   : "The script will ");
    text_format(
        out, "give extra nodes%s to jobs of %zu of the profile's %lld app%s, up to %d nodes a job.",
        is_range ? ", if they are free," : "", count_widened_apps(&deployment->widths),
        (long long)apps, plural(apps), widest(&deployment->widths));
    if (!settings->shadow && settings->control > 0)
        text_format(out, " It leaves %g%% of those jobs as they were, as controls.",
                    settings->control);
    if (!settings->shadow)
        text_add(out, settings->replay.limit_rule == LIMIT_KEPT
                          ? " Time limits are kept."
                          : " Time limits are cut by the expected gain, so a job that gains less "
                            "may be killed.");
    if (strcmp(deployment->verdict.text, "trial") == 0)
        text_add(out, " The advice was only a trial, so audit it early.");
    if (!deployment->advice)
        text_add(
            out,
            " This rule was not checked against the site's log, as 'fragsim advise' would do.");
    if (!settings->slurm_limits)
        text_add(out, " Where Slurm has accounting, it leaves every job alone until you give "
                      "--slurm-limits.");
}

cJSON *deployment_json(const Deployment *deployment)
{
    const Names *partitions = &deployment->partitions;
    cJSON *json = cJSON_CreateObject();
    bool whole =
        json_put_text(json, "verdict", deployment->advice ? deployment->verdict.text : NULL) &&
        options_add_json(json, deploy_rule_options, deployment->settings) &&
        cJSON_AddBoolToObject(json, "shadow", deployment->settings->shadow) &&
        json_put_real(json, "control", deployment->settings->control) &&
        json_put_real(json, "threads_per_core", (double)deployment->settings->threads_per_core) &&
        json_put_real(json, "node_memory", (double)deployment->settings->node_memory) &&
        json_put_real(json, "rules", (double)count_rules(deployment)) &&
        json_put_real(json, "widened_apps", (double)count_widened_apps(&deployment->widths));
    cJSON *list = cJSON_AddArrayToObject(json, "partitions");
    for (size_t i = 0; whole && i < partitions->count; i++)
        whole = json_put_text(list, NULL, partitions->spellings[i]);
    return json_if_whole(json, whole && list);
}

static cJSON *manifest_of(const Deployment *deployment)
{
    const DeploySettings *settings = deployment->settings;
    const StringList *profiles = &settings->profile.sources;
    cJSON *manifest = manifest_create("deploy", span_of(DEPLOYED_SCRIPT));
    cJSON *options = deployment_json(deployment);
    bool whole =
        options_add_json(options, profile_select_options, &settings->profile) &&
        cJSON_AddBoolToObject(options, "no_slurm_limits", deployment_has_no_limits(deployment)) &&
        cJSON_ReplaceItemInObject(manifest, "options", options);
    if (!whole)
        cJSON_Delete(options);
    for (size_t i = 0; whole && i < profiles->count; i++)
        whole = manifest_add_input(manifest, "profile", profiles->items[i],
                                   deployment->profile.digests[i]);
    if (whole && deployment->map)
        whole = manifest_add_input(manifest, "app_map", settings->app_map, deployment->map_digest);
    if (whole && deployment->limits.qos.names.count)
        whole = manifest_add_input(manifest, "slurm_limits", settings->slurm_limits,
                                   deployment->limits.digest);
    return json_if_whole(manifest, whole);
}

static void add_steps(Text *out, const Deployment *deployment)
{
    const char *page = embedded_file("deploy/" DEPLOYED_STEPS);
    const char *mark = strstr(page, SUMMARY_MARK);
    text_add_span(out, (Span){page, (size_t)(mark - page)});
    deployment_add_summary(out, deployment);
    text_add(out, "\n\nIts rule is:\n\n    ");
    deployment_add_rule(out, deployment);
    text_add(out, mark + strlen(SUMMARY_MARK));
}

static void add_profile(Text *out, const Deployment *deployment)
{
    profile_add_csv(out, &deployment->profile);
}

static int add_files(Folder *folder, const Deployment *deployment, Error *error)
{
    static const struct {
        const char *name;
        void (*add)(Text *out, const Deployment *deployment);
    } files[] = {{DEPLOYED_SCRIPT, deployment_add_script},
                 {DEPLOYED_STEPS, add_steps},
                 {DEPLOYED_PROFILE, add_profile}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Output *output = folder_add(folder, files[i].name, error);
        if (!output)
            return -1;
        files[i].add(output_text(output), deployment);
    }
    return folder_commit(folder, error);
}

int deployment_write(const Deployment *deployment, const char *path, bool force, Error *error)
{
    const char *map = deployment->settings->app_map;
    Folder *folder = folder_create(path, manifest_of(deployment), force, error);
    if (!folder)
        return -1;
    folder_protect(folder, &deployment->settings->profile.sources);
    folder_protect(folder, &(StringList){&map, map != NULL, 0});
    int status = add_files(folder, deployment, error);
    folder_destroy(folder);
    return status;
}
