#include "study/sweep/study.h"

#include <stdlib.h>
#include <string.h>

#include "base/options/yaml_options.h"
#include "base/os/path.h"
#include "base/time/zone.h"
#include "profiles/builtin.h"
#include "study/advice/question.h"
#include "study/sweep/generated.h"
#include "study/sweep/pairing.h"
#include "study/sweep/study_size.h"

enum { METRIC_UNSET = -1, FORMAT_VERSION = 1 };

#define FAIL_AT_NODE(error, study, node, ...) \
    FAIL_AT(error, (study)->path, (node)->line, __VA_ARGS__)

void study_free(Study *study)
{
    generator_free(&study->generator);
    sources_free(&study->sources);
    for (size_t i = 0; i < study->block_count; i++)
        block_free(&study->blocks[i]);
    block_free(&study->baseline);
    options_release(read_options, &study->source_settings.read);
    options_release(profile_options, &study->source_settings.profile);
    free(study->source_settings.logs.items);
    words_free(&study->owned);
    yaml_tree_destroy(study->tree);
    *study = (Study){0};
}

/* A copy that lasts as long as the study; NULL when memory ran out. */
static const char *own(Study *study, const char *text)
{
    words_add(&study->owned, text);
    return study->owned.failed ? NULL : study->owned.items[study->owned.count - 1];
}

#define AXIS(study, member) (&(study)->blocks->axes[REPLAY_OPTION(member)])

/* The runs of the axes and repeats that have been read. */
static size_t runs_so_far(const Study *study)
{
    size_t cells = 0;
    for (size_t i = 0; i < study->block_count; i++)
        cells += block_size(&study->blocks[i]);
    return cells * (size_t)study->settings.repeats;
}

/* Files are found from the study file's folder. */
static int locate(Study *study, StringList *files, const Node *node, bool are_profiles,
                  Error *error)
{
    if (!files->count)
        return FAIL_AT_NODE(error, study, node, "the list is empty; give at least one file");
    for (size_t i = 0; i < files->count; i++) {
        Path path;
        const char *name = files->items[i];
        if (strcmp(name, "-") == 0 || (are_profiles && span_is(span_of(name), BUILTIN_PROFILE)))
            continue;
        if (path_beside(&path, study->path, name, error) < 0)
            return FAIL_HERE(error, study->path, node->line);
        if (!path_exists(path.text))
            return FAIL_AT_NODE(
                error, study, node,
                "there is no file %s; files are found from the study file's folder%s", path.text,
                are_profiles ? ", and the built-in profile is " BUILTIN_PROFILE : "");
        if (!(files->items[i] = own(study, path.text)))
            return FAIL_MEMORY(error);
    }
    return 0;
}

/* Turns {MG: 2, CG:512: 1} into the items that --weights takes. */
static int read_weight_map(Study *study, const Node *map, Error *error)
{
    Text items = {0};
    for (const Node *weight = map->first; weight; weight = weight->next)
        text_format(&items, "%s=%s,", weight->key->text, weight->text);
    const char *owned = items.failed ? NULL : own(study, text_string(&items));
    text_free(&items);
    return owned && string_list_add(&study->generator.mix_settings.weights, owned)
               ? 0
               : FAIL_MEMORY(error);
}

static int read_model(Study *study, const WorkloadModel *model, const Node *map, Error *error)
{
    study->generator.model = model;
    void *settings = generator_settings(&study->generator);
    options_set_presets(model->options, settings);
    if (map->kind != NODE_MAP && (map->kind != NODE_SCALAR || *map->text))
        return FAIL_AT_NODE(error, study, map,
                            "expected the model's options, such as %s: {jobs: 100}", model->name);
    for (const Node *value = map->first; value; value = value->next) {
        Node alone = *value;
        alone.next = NULL;
        bool is_weight_map = model->options == mix_options && value->kind == NODE_MAP &&
                             strcmp(value->key->text, "weights") == 0;
        if ((is_weight_map
                 ? read_weight_map(study, value, error)
                 : options_set_from_map(model->options, settings, &(Node){.first = &alone},
                                        study->path, error)) < 0)
            return -1;
    }
    return 0;
}

static const char *workload_kind(size_t index)
{
    return index == MODEL_COUNT ? "trace" : workload_model_name(index);
}

static int read_workload(Study *study, const Node *workload, Error *error)
{
    static const Option trace = {"trace", OPTION_LIST, offsetof(SourceSettings, logs),
                                 .operand = "FILE"};
    if (workload->kind != NODE_MAP || workload->count != 1)
        return FAIL_AT_NODE(error, study, workload,
                            "workload must hold one of 'mix: {jobs: 100}', 'lublin: {jobs: 10000}' "
                            "and 'trace: FILE', indented");
    const Node *node = workload->first;
    int kind = name_lookup(workload_kind, node->key->text, "workload", error);
    if (kind < 0)
        return FAIL_HERE(error, study->path, node->key->line);
    if (kind < MODEL_COUNT)
        return read_model(study, &workload_models[kind], node, error);
    if (option_set_from_node(&trace, &study->source_settings, node, study->path, error) < 0)
        return -1;
    return locate(study, &study->source_settings.logs, node, false, error);
}

static int read_baseline(Study *study, const Node *map, Error *error)
{
    study->names_baseline = true;
    if (study_size_of_block(map) > 1)
        return FAIL_AT_NODE(error, study, map, "the baseline takes one value for each option");
    return block_read(&study->baseline, map, study->path, RUN_LIMIT, error);
}

static int read_also(Study *study, const Node *also, Error *error)
{
    bool is_list = also->kind == NODE_LIST;
    for (const Node *map = is_list ? also->first : also; map; map = is_list ? map->next : NULL) {
        if (study->block_count == MOST_BLOCKS)
            return FAIL_AT_NODE(error, study, map, "'also' has more than the limit of %d items",
                                MOST_BLOCKS - 1);
        Block *block = &study->blocks[study->block_count++];
        block_init(block);
        if (block_read(block, map, study->path, RUN_LIMIT, error) < 0)
            return -1;
    }
    return 0;
}

static int read_key(Study *study, const Node *value, Error *error)
{
    const struct {
        const Option *options;
        void *settings;
    } tables[] = {{study_options, &study->settings},
                  {tolerance_options, &study->tolerance},
                  {profile_options, &study->source_settings.profile},
                  {read_options, &study->source_settings.read}};
    Suggestion name = {.typed = span_of(value->key->text)};
    static const struct {
        const char *key;
        int (*read)(Study *study, const Node *value, Error *error);
    } maps[] = {{"workload", read_workload}, {"baseline", read_baseline}, {"also", read_also}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        if (strcmp(value->key->text, maps[i].key) == 0)
            return maps[i].read(study, value, error);
        suggestion_consider(&name, maps[i].key);
    }
    const Option *option = option_find(replay_options, &name);
    if (option)
        return block_read_axis(study->blocks, option, value, study->path,
                               RUN_LIMIT / (size_t)study->settings.repeats, error);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if ((option = option_find(tables[i].options, &name)))
            return option_set_from_node(option, tables[i].settings, value, study->path, error);
    return fail_unknown_key(value->key, &name, study->path, error);
}

static int check_reading(Study *study, const Node *root, Error *error)
{
    ReadSettings *read = &study->source_settings.read;
    for (const Node *value = root->first; study->generator.model && value; value = value->next)
        if (option_find(read_options, &(Suggestion){.typed = span_of(value->key->text)}))
            return FAIL_AT_NODE(error, study, value->key, "'%s' has a meaning only with 'trace:'",
                                value->key->text);
    const Node *app_map = read->app_map ? node_member(root, "app_map") : NULL;
    if (app_map && locate(study, &(StringList){&read->app_map, 1, 0}, app_map, false, error) < 0)
        return -1;
    const Node *zone_name = read->timezone ? node_member(root, "timezone") : NULL;
    Zone *zone = zone_name ? zone_create(read->timezone, error) : NULL;
    if (zone_name && !zone)
        return FAIL_HERE(error, study->path, zone_name->line);
    zone_destroy(zone);
    return read_settings_check(read, error) < 0 ? FAIL_HERE(error, study->path, 0) : 0;
}

static int read_keys(Study *study, const Node *root, Error *error)
{
    if (root->kind != NODE_MAP)
        return FAIL_AT_NODE(error, study, root,
                            "expected a study: lines of 'key: value', starting with 'workload:'");
    if (yaml_check_version(root, FORMAT_VERSION, study->path, error) < 0 ||
        study_size_check(root, study->path, error) < 0)
        return -1;
    for (const Node *value = root->first; value; value = value->next) {
        if (strcmp(value->key->text, "format_version") != 0 && read_key(study, value, error) < 0)
            return -1;
        if (runs_so_far(study) > RUN_LIMIT)
            return fail_too_many_runs(study->path, value->line, error);
    }
    if (!node_member(root, "workload"))
        return FAIL_AT_NODE(error, study, root,
                            "the study has no workload; add 'workload: {mix: {jobs: 100}}' or "
                            "'workload: {trace: FILE}'");
    if (check_reading(study, root, error) < 0)
        return -1;
    const Node *profile = node_member(root, "profile");
    return profile ? locate(study, &study->source_settings.profile.sources, profile, true, error)
                   : 0;
}

static int list_files_of(Study *study, Axis *axis, SiteFileKind kind, Error *error)
{
    for (size_t i = 0; i < axis->count; i++) {
        ReplaySettings settings;
        axis_apply(axis, i, &settings);
        const char **name = axis_file(axis, &settings);
        const char *path = *name;
        if (path && (locate(study, &(StringList){&path, 1, 0}, &(Node){.line = axis->line},
                            kind == FILE_TRUE_PROFILE, error) < 0 ||
                     site_files_add(&study->sources.site, kind, name, path, error) < 0))
            return -1;
        axis->values[i] = replay_setting(&settings, (size_t)(axis->option - replay_options));
    }
    return 0;
}

static int list_what_ifs(Study *study, Axis *axis, Error *error)
{
    SiteFiles *files = &study->sources.site;
    size_t option = (size_t)(axis->option - replay_options);
    for (size_t i = 0; i < axis->count; i++) {
        ReplaySettings settings;
        axis_apply(axis, i, &settings);
        if ((option == REPLAY_OPTION(set)
                 ? site_files_add_set(files, &settings.set, study->path, axis->line, error)
                 : site_files_add_moves(files, &settings.move_partition, error)) < 0)
            return FAIL_HERE(error, study->path, axis->line);
        axis->values[i] = replay_setting(&settings, option);
    }
    return 0;
}

static int list_site_files(Study *study, Error *error)
{
    for (size_t i = 0; i <= study->block_count; i++) {
        Axis *axes = i < study->block_count ? study->blocks[i].axes : study->baseline.axes;
        if (list_files_of(study, &axes[REPLAY_OPTION(cluster)], FILE_CLUSTER, error) < 0 ||
            list_files_of(study, &axes[REPLAY_OPTION(events)], FILE_EVENTS, error) < 0 ||
            list_files_of(study, &axes[REPLAY_OPTION(true_profile)], FILE_TRUE_PROFILE, error) <
                0 ||
            list_what_ifs(study, &axes[REPLAY_OPTION(set)], error) < 0 ||
            list_what_ifs(study, &axes[REPLAY_OPTION(move_partition)], error) < 0)
            return -1;
    }
    return 0;
}

/* A fitted folder gives its site, events and options, where the study has none of its own. */
static int take_fitted(Study *study, Error *error)
{
    Sources *sources = &study->sources;
    if (fitted_open(&sources->fitted, &study->source_settings.logs, error) < 0)
        return -1;
    for (size_t i = 0; sources->fitted && i < REPLAY_OPTION_COUNT; i++) {
        Axis *axis = &study->blocks->axes[i];
        ReplaySettings own = sources->fitted->settings;
        if (!sources->fitted->gives[i] || axis->count)
            continue;
        if ((i == REPLAY_OPTION(cluster) &&
             site_files_add(&sources->site, FILE_CLUSTER, &own.cluster, own.cluster, error) < 0) ||
            (i == REPLAY_OPTION(events) &&
             site_files_add(&sources->site, FILE_EVENTS, &own.events, own.events, error) < 0))
            return -1;
        if (!axis_add(axis, &own))
            return FAIL_MEMORY(error);
    }
    return 0;
}

bool study_is_batch(const Study *study)
{
    const Generator *generator = &study->generator;
    return generator->model ? generator->model->is_batch(generator)
                            : workload_is_batch(&study->sources.workload);
}

static int complete_blocks(Study *study, const ReplaySettings *defaults, const Node *root,
                           Error *error)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (!study->blocks->axes[i].count && !axis_add(&study->blocks->axes[i], defaults))
            return FAIL_MEMORY(error);
    for (size_t i = 1; i < study->block_count; i++) {
        size_t line = node_member(root, "also")->key->line;
        if (!block_inherit(&study->blocks[i], study->blocks))
            return FAIL_MEMORY(error);
        if (runs_so_far(study) > RUN_LIMIT)
            return fail_too_many_runs(study->path, line, error);
        for (size_t before = 0; before < i; before++)
            if (!blocks_are_apart(&study->blocks[i], &study->blocks[before]))
                return FAIL_AT(error, study->path, line,
                               "item %zu of 'also' overlaps the cells before it; it must give "
                               "other values to an option besides nodes, share and seed",
                               i);
    }
    return study->names_baseline || axis_add(&study->baseline.axes[REPLAY_OPTION(fragment)],
                                             &(ReplaySettings){.fragment = MODE_OFF})
               ? 0
               : FAIL_MEMORY(error);
}

/* A log with node counts alone got its cores from one size of node. */
static int check_node_size(const Study *study, Error *error)
{
    const Workload *log = &study->sources.workload;
    for (size_t i = 0; log->counts_nodes && i <= study->block_count; i++) {
        const Block *block = i < study->block_count ? &study->blocks[i] : &study->baseline;
        const Axis *sizes = &block->axes[REPLAY_OPTION(cores_per_node)];
        if (sizes->count > 1 ||
            (sizes->count && sizes->values[0] != (uint64_t)log->given_cores_per_node))
            return FAIL_AT(
                error, study->path, sizes->line,
                "the log has node counts and no cores, so the study takes one cores_per_node");
    }
    return 0;
}

bool study_fragments(const Study *study)
{
    for (size_t i = 0; i < study->block_count; i++) {
        const Axis *modes = &study->blocks[i].axes[REPLAY_OPTION(fragment)];
        for (size_t mode = 0; mode < modes->count; mode++) {
            ReplaySettings settings = replay_settings_preset();
            axis_apply(modes, mode, &settings);
            if (replay_fragments(&settings))
                return true;
        }
    }
    return false;
}

/* The cluster, or if only one of the study's `set`s gives it a priority, that form of it. */
static const Cluster *prioritised_form(const SiteFiles *files, const char *name)
{
    const Cluster *cluster = site_files_cluster(files, name, NULL);
    for (size_t i = 0; cluster && !cluster->has_priority && i < files->sets.count; i++)
        cluster = site_files_cluster(files, name, files->sets.spellings[i]);
    return cluster;
}

/* All cells have the same default, so that clusters are compared under one policy. */
static int64_t default_policy(const Study *study)
{
    const Cluster *last = NULL;
    bool all_have_priority = block_has_clusters(study->blocks);
    for (size_t i = 0; i <= study->block_count; i++) {
        const Block *block = i < study->block_count ? &study->blocks[i] : &study->baseline;
        const Axis *clusters = &block->axes[REPLAY_OPTION(cluster)];
        ReplaySettings settings = {0};
        for (size_t option = REPLAY_OPTION(policy) + 1; option < REPLAY_OPTION_COUNT; option++)
            if (replay_option_picks_policy(option) && block->axes[option].count &&
                !block->axes[REPLAY_OPTION(policy)].count)
                return replay_default_policy(NULL);
        for (size_t value = 0; value < clusters->count; value++) {
            axis_apply(clusters, value, &settings);
            last = prioritised_form(&study->sources.site, settings.cluster);
            all_have_priority &= last && last->has_priority;
        }
    }
    return replay_default_policy(all_have_priority ? last : NULL);
}

static int fill_defaults(Study *study, const Node *root, Error *error)
{
    ReplaySettings defaults = replay_settings_preset();
    defaults.policy = default_policy(study);
    defaults.cores_per_node = MAX(study->sources.workload.cores_per_node, 1);

    if (study->generator.model && study_prepare_generator(study, &defaults, error) < 0)
        return FAIL_HERE(error, study->path, node_member(root, "workload")->first->line);
    /* Shares mean nothing under `off`. */
    if (AXIS(study, share)->count &&
        option_set(AXIS(study, fragment)->option, &defaults, "always", "fragment", error) < 0)
        return -1;
    if (study->settings.metric == METRIC_UNSET)
        study->settings.metric = metric_for(study_is_batch(study));
    if (pairing_check(study, study_is_batch(study), error) < 0)
        return -1;
    return complete_blocks(study, &defaults, root, error);
}

static bool block_needs_users(const Block *block)
{
    const Axis *axes[] = {&block->axes[REPLAY_OPTION(order)],
                          &block->axes[REPLAY_OPTION(estimates)]};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        for (size_t value = 0; value < axes[i]->count; value++) {
            ReplaySettings settings = {0};
            axis_apply(axes[i], value, &settings);
            if (replay_needs_users(&settings))
                return true;
        }
    return false;
}

int study_read(Study *study, const char *path, Error *error)
{
    *study =
        (Study){.path = input_name(path), .settings = {.metric = METRIC_UNSET}, .block_count = 1};
    options_set_presets(study_options, &study->settings);
    options_set_presets(tolerance_options, &study->tolerance);
    options_set_presets(read_options, &study->source_settings.read);
    block_init(study->blocks);
    block_init(&study->baseline);
    study->tree = yaml_tree_read(path, &study->digest, error);
    if (!study->tree || read_keys(study, yaml_tree_root(study->tree), error) < 0 ||
        list_site_files(study, error) < 0 || take_fitted(study, error) < 0)
        return -1;
    study->source_settings.needs_users =
        study->settings.resample == RESAMPLE_USERS || block_needs_users(&study->baseline);
    for (size_t i = 0; i < study->block_count; i++)
        study->source_settings.needs_users |= block_needs_users(&study->blocks[i]);
    /* For the checks behind a recommendation. */
    study->sources.workload.keeps_waits = study->sources.workload.shows_site_tags =
        study_fragments(study) || AXIS(study, share)->count;
    const Axis *sizes = AXIS(study, cores_per_node);
    study->sources.workload.given_cores_per_node = sizes->count ? (int32_t)sizes->values[0] : 0;
    if (sources_read(&study->sources, &study->source_settings, true, error) < 0 ||
        check_node_size(study, error) < 0)
        return -1;
    return fill_defaults(study, yaml_tree_root(study->tree), error);
}

cJSON *study_manifest(const Study *study)
{
    cJSON *manifest = manifest_create("sweep", path_stem(study->path));
    cJSON *options = manifest_options(manifest);
    bool whole = manifest_add_input(manifest, "study", study->path, study->digest) &&
                 sources_describe(&study->sources, &study->source_settings, manifest) &&
                 options_add_json(options, study_options, &study->settings) &&
                 (!study->generator.model || generator_add_json(options, &study->generator)) &&
                 block_add_json(options, study->blocks) &&
                 manifest_note_defaults(manifest, replay_options) &&
                 manifest_note_defaults(manifest, study_options) &&
                 (!study->names_baseline ||
                  block_add_json(cJSON_AddObjectToObject(options, "baseline"), &study->baseline));
    cJSON *also = study->block_count > 1 ? cJSON_AddArrayToObject(options, "also") : NULL;
    for (size_t i = 1; whole && i < study->block_count; i++) {
        cJSON *block = cJSON_CreateObject();
        whole =
            json_put(also, NULL, json_if_whole(block, block_add_json(block, &study->blocks[i])));
    }
    return json_if_whole(manifest, whole);
}
