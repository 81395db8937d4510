#include "study/replay/fitted.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/table.h"
#include "base/options/yaml_options.h"

void fitted_destroy(Fitted *fitted)
{
    if (fitted)
        yaml_tree_destroy(fitted->tree);
    free(fitted);
}

static int read_summary(Fitted *fitted, const char *folder, Error *error)
{
    Path path;
    Table summary = {0};
    bool read = path_format(&path, error, "%s/summary.csv", folder) == 0 &&
                table_read(&summary, path.text, error) == 0 &&
                (summary.rows || FAIL_AT(error, path.text, 1, "the summary has no rows") == 0);
    if (read) {
        fitted->trust = span_excerpt(span_of(table_text(&summary, 0, "trust")));
        fitted->jobs =
            table_number(&summary, 0, "replayed_jobs") + table_number(&summary, 0, "rejected");
        fitted->fitted_wait = table_number(&summary, 0, "fitted_wait");
        fitted->plain_wait = table_number(&summary, 0, "plain_wait");
        fitted->recorded_wait = table_number(&summary, 0, "recorded_wait");
        fitted->simulated_wait = table_number(&summary, 0, "simulated_wait");
    }
    table_free(&summary);
    return read ? 0 : -1;
}

static int read_options(Fitted *fitted, Error *error)
{
    static const char *const no_others[] = {NULL};
    const char *path = fitted->options.text;
    ReplaySettings preset = replay_settings_preset();
    fitted->settings = preset;
    if (!(fitted->tree = yaml_tree_read(path, &(Digest){0}, error)) ||
        options_set_from_section(replay_options, &fitted->settings, no_others,
                                 yaml_tree_root(fitted->tree), "the options", path, error) < 0)
        return -1;
    fitted->settings.cluster = fitted->site.text;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        fitted->gives[i] = replay_setting(&fitted->settings, i) != replay_setting(&preset, i);
    return 0;
}

/* A replay with no events is quicker than one with an empty list. */
static int note_events(Fitted *fitted, Error *error)
{
    Table events;
    int status = table_read(&events, fitted->events.text, error);
    if (status == 0 && events.rows) {
        fitted->settings.events = fitted->events.text;
        fitted->gives[REPLAY_OPTION(events)] = true;
    }
    table_free(&events);
    return status;
}

/* 1, 0, or -1. */
static int is_fitted(const char *folder, bool *has_profile, Error *error)
{
    Path path;
    if (path_format(&path, error, "%s/" MANIFEST_FILE, folder) < 0 || !path_exists(path.text))
        return 0;
    cJSON *manifest = manifest_read(folder, error);
    if (!manifest)
        return -1;
    bool is_advice = strcmp(json_text(manifest, "command"), "advise") == 0;
    int found = is_advice || strcmp(json_text(manifest, "command"), "fit") == 0;
    *has_profile = is_advice && !cJSON_IsTrue(cJSON_GetObjectItem(manifest, "builtin_profile"));
    if (is_advice && !manifest_lists(manifest, FITTED_WORKLOAD))
        found =
            FAIL_AT(error, folder, 0,
                    "holds no fitted model, since its log records no waits; give the log itself");
    cJSON_Delete(manifest);
    return found;
}

int fitted_open(Fitted **fitted, const StringList *logs, Error *error)
{
    bool has_profile = false;
    int found = logs->count == 1 ? is_fitted(logs->items[0], &has_profile, error) : 0;
    if (found <= 0)
        return found;
    const char *folder = logs->items[0];
    Fitted *own = *fitted = calloc(1, sizeof *own);
    if (!own)
        return FAIL_MEMORY(error);
    return path_format(&own->workload, error, "%s/" FITTED_WORKLOAD, folder) < 0 ||
                   path_format(&own->site, error, "%s/" FITTED_SITE, folder) < 0 ||
                   path_format(&own->events, error, "%s/" FITTED_EVENTS, folder) < 0 ||
                   path_format(&own->options, error, "%s/" FITTED_OPTIONS, folder) < 0 ||
                   (has_profile &&
                    path_format(&own->profile, error, "%s/" ADVISED_PROFILE, folder) < 0) ||
                   read_summary(own, folder, error) < 0 || read_options(own, error) < 0
               ? -1
               : note_events(own, error);
}

void fitted_allow_resizing(const Fitted *fitted, SiteFiles *files)
{
    const Words *paths = &files->paths[FILE_CLUSTER];
    for (size_t i = 0; i < paths->count * (1 + files->sets.count); i++)
        files->clusters[i].is_resizable =
            strcmp(paths->items[i % paths->count], fitted->site.text) == 0 &&
            files->clusters[i].group_count == 1;
}

int fitted_check_size(const Cluster *site, int64_t nodes, int64_t cores_per_node, Error *error)
{
    if (cores_per_node && cores_per_node != site->cores_per_node)
        return FAIL(error,
                    "the fitted site's nodes have %d core%s; for another size, fit the log again "
                    "with --cores-per-node",
                    site->cores_per_node, plural(site->cores_per_node));
    if (nodes && !site->is_resizable)
        return FAIL(error,
                    "the fitted site has several groups of nodes; resize one by setting "
                    "nodes.%s.count, or edit " FITTED_SITE,
                    site->groups->name ? span_excerpt(span_of(site->groups->name)).text : "NAME");
    return 0;
}
