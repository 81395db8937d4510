#include "study/sweep/study_keys.h"

#include <string.h>

#include "base/options/yaml_options.h"
#include "base/os/path.h"
#include "base/time/zone.h"
#include "profiles/builtin.h"
#include "study/advice/question.h"
#include "study/sweep/sampling.h"
#include "study/sweep/study_size.h"

enum { FORMAT_VERSION = 1 };

#define FAIL_AT_NODE(error, study, node, ...) \
    FAIL_AT(error, (study)->path, (node)->line, __VA_ARGS__)

/* A copy that lasts as long as the study; NULL when memory ran out. */
static const char *own(Study *study, const char *text)
{
    words_add(&study->owned, text);
    return study->owned.failed ? NULL : study->owned.items[study->owned.count - 1];
}

size_t study_runs_so_far(const Study *study)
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

/* The key may stand at the top, or in a mix. */
static int read_pairs(Study *study, const Node *value, Error *error)
{
    PairSettings *pairs = &study->source_settings.pairs;
    if (pairs->file)
        return FAIL_AT_NODE(error, study, value->key,
                            "a study has one pair table; give 'pairs' once, for the mix and the "
                            "replays alike");
    return option_set_from_node(pair_options, pairs, value, study->path, error) < 0
               ? -1
               : locate(study, &(StringList){&pairs->file, 1, 0}, value, false, error);
}

static int read_model_key(Study *study, const Node *value, Error *error)
{
    const Option *options = study->generator.model->options;
    Node alone = *value;
    alone.next = NULL;
    if (options == mix_options && strcmp(value->key->text, "pairs") == 0)
        return read_pairs(study, value, error);
    if (options == mix_options && strcmp(value->key->text, "weights") == 0 &&
        value->kind == NODE_MAP)
        return read_weight_map(study, value, error);
    return options_set_from_map(options, generator_settings(&study->generator),
                                &(Node){.first = &alone}, study->path, error);
}

static int read_model(Study *study, const WorkloadModel *model, const Node *map, Error *error)
{
    study->generator.model = model;
    options_set_presets(model->options, generator_settings(&study->generator));
    if (map->kind != NODE_MAP && (map->kind != NODE_SCALAR || *map->text))
        return FAIL_AT_NODE(error, study, map,
                            "expected the model's options, such as %s: {jobs: 100}", model->name);
    for (const Node *value = map->first; value; value = value->next)
        if (read_model_key(study, value, error) < 0)
            return -1;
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
        block_init(block, study->source_settings.plugins.choices);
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
    } maps[] = {{"workload", read_workload},
                {"baseline", read_baseline},
                {"also", read_also},
                {"pairs", read_pairs}};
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
    if (span_is(name.typed, "plugin") || span_is(name.typed, "plugins"))
        return FAIL_AT(error, study->path, value->key->line,
                       "a study file cannot load code; give --plugin on the command line");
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
        if (study_runs_so_far(study) > RUN_LIMIT)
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

static int share_formulas(Study *study, Axis *axes, Error *error)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (axes[i].count && !axis_share_formulas(&axes[i], &study->formulas))
            return FAIL_MEMORY(error);
    return 0;
}

static int list_site_files(Study *study, Error *error)
{
    for (size_t i = 0; i <= study->block_count; i++) {
        Axis *axes = i < study->block_count ? study->blocks[i].axes : study->baseline.axes;
        if (share_formulas(study, axes, error) < 0 ||
            list_files_of(study, &axes[REPLAY_OPTION(cluster)], FILE_CLUSTER, error) < 0 ||
            list_files_of(study, &axes[REPLAY_OPTION(events)], FILE_EVENTS, error) < 0 ||
            list_files_of(study, &axes[REPLAY_OPTION(true_profile)], FILE_TRUE_PROFILE, error) <
                0 ||
            list_files_of(study, &axes[REPLAY_OPTION(true_pairs)], FILE_TRUE_PAIRS, error) < 0 ||
            list_what_ifs(study, &axes[REPLAY_OPTION(set)], error) < 0 ||
            list_what_ifs(study, &axes[REPLAY_OPTION(move_partition)], error) < 0)
            return -1;
    }
    return 0;
}

int study_read_keys(Study *study, Error *error)
{
    return read_keys(study, yaml_tree_root(study->tree), error) < 0 ? -1
                                                                    : list_site_files(study, error);
}
