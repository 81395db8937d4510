#include "study/sweep/study.h"

#include <stdlib.h>

#include "base/os/path.h"
#include "study/advice/question.h"
#include "study/sweep/generated.h"
#include "study/sweep/sampling.h"
#include "study/sweep/study_keys.h"

enum { METRIC_UNSET = -1 };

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
    names_free(&study->formulas);
    yaml_tree_destroy(study->tree);
    *study = (Study){0};
}

#define AXIS(study, member) (&(study)->blocks->axes[REPLAY_OPTION(member)])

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
        if (study_runs_so_far(study) > RUN_LIMIT)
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

static bool axis_has(const Axis *axis, bool (*is_wanted)(const ReplaySettings *settings))
{
    for (size_t i = 0; i < axis->count; i++) {
        ReplaySettings settings = replay_settings_preset();
        axis_apply(axis, i, &settings);
        if (is_wanted(&settings))
            return true;
    }
    return false;
}

bool study_has_mode(const Study *study, bool (*is_wanted)(const ReplaySettings *settings))
{
    for (size_t i = 0; i < study->block_count; i++)
        if (axis_has(&study->blocks[i].axes[REPLAY_OPTION(fragment)], is_wanted))
            return true;
    return false;
}

bool study_chooses_plugins(const Study *study)
{
    for (size_t i = 0; i <= study->block_count; i++) {
        const Block *block = i < study->block_count ? &study->blocks[i] : &study->baseline;
        for (size_t option = 0; option < REPLAY_OPTION_COUNT; option++)
            if (axis_has(&block->axes[option], replay_uses_plugins))
                return true;
    }
    return false;
}

bool study_fragments(const Study *study)
{
    return study_has_mode(study, replay_fragments);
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
    defaults.cores_per_node = sources_cores_per_node(&study->sources);

    if (study->generator.model && study_prepare_generator(study, &defaults, error) < 0)
        return FAIL_HERE(error, study->path, node_member(root, "workload")->first->line);
    /* Shares mean nothing under `off`. */
    if (AXIS(study, share)->count &&
        option_set(AXIS(study, fragment)->option, &defaults, "always", "fragment", error) < 0)
        return -1;
    if (study->settings.metric == METRIC_UNSET)
        study->settings.metric = metric_for(study_is_batch(study));
    if (sampling_check(study, study_is_batch(study), error) < 0)
        return -1;
    return complete_blocks(study, &defaults, root, error);
}

int study_read(Study *study, const char *path, const Plugins *plugins, Error *error)
{
    *study =
        (Study){.path = input_name(path), .settings = {.metric = METRIC_UNSET}, .block_count = 1};
    options_set_presets(study_options, &study->settings);
    options_set_presets(tolerance_options, &study->tolerance);
    options_set_presets(read_options, &study->source_settings.read);
    study->source_settings.plugins = *plugins;
    block_init(study->blocks, plugins->choices);
    block_init(&study->baseline, plugins->choices);
    study->tree = yaml_tree_read(path, &study->digest, error);
    if (!study->tree || study_read_keys(study, error) < 0 || take_fitted(study, error) < 0)
        return -1;
    study->source_settings.needs_users = true; /* for the fairness among them */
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
