#include "study/sweep/generated.h"

static bool is_given(const Study *study, size_t option)
{
    return study->blocks->axes[option].count > 0;
}

/* A mix is made for the profile's nodes, so they give its default P. */
static int fit_machine_to_mix(const Study *study, ReplaySettings *defaults, Error *error)
{
    if (block_has_clusters(study->blocks))
        return 0;
    if (!is_given(study, REPLAY_OPTION(nodes)))
        return FAIL(error, "a mix has no machine of its own; add a key such as 'nodes: [16, 32]'");
    defaults->cores_per_node = mix_cores_per_node(study->generator.mix);
    if (!defaults->cores_per_node && !is_given(study, REPLAY_OPTION(cores_per_node)))
        return FAIL(error, "%s; add the key 'cores_per_node'",
                    study->sources.pairs.case_count
                        ? "a pool file does not say how many cores a node has"
                        : "the profile's curves differ in cores a node");
    return 0;
}

/* The P of every curve, or 0 if they differ. */
static int64_t common_cores_per_node(const Profile *profile)
{
    for (size_t i = 1; i < profile->curve_count; i++)
        if (profile->curves[i].cores_per_node != profile->curves[0].cores_per_node)
            return 0;
    return profile->curve_count ? profile->curves[0].cores_per_node : 0;
}

static uint64_t least_on_axis(const Axis *axis, uint64_t least)
{
    for (size_t i = 0; i < axis->count; i++)
        least = MIN(least, axis->values[i]);
    return least;
}

/* Of a whole-number option, over every cell and baseline. */
static int64_t least_in_study(const Study *study, size_t option, const ReplaySettings *defaults)
{
    uint64_t least = is_given(study, option) ? UINT64_MAX : replay_setting(defaults, option);
    for (size_t i = 0; i < study->block_count; i++)
        least = least_on_axis(&study->blocks[i].axes[option], least);
    return (int64_t)least_on_axis(&study->baseline.axes[option], least);
}

static void fit_lublin_to_clusters(LublinSettings *model, const SiteFiles *files)
{
    const Cluster *smallest = files->clusters;
    for (size_t i = 1; i < files->names[FILE_CLUSTER].count; i++)
        smallest = files->clusters[i].cores < smallest->cores ? &files->clusters[i] : smallest;
    if (!model->cores_per_node)
        model->cores_per_node = smallest->cores_per_node;
    if (!model->nodes)
        model->nodes = MAX(smallest->cores / model->cores_per_node, 1);
}

/* Each side takes from the other what it does not state. The model takes the smallest machine, so
 * that no cell rejects a job. With one core a node no job could be spread, hence the profile's. */
static void match_machine_and_lublin(Study *study, ReplaySettings *defaults)
{
    LublinSettings *model = &study->generator.lublin;
    int64_t of_profile = common_cores_per_node(&study->sources.profile);
    if (block_has_clusters(study->blocks))
        fit_lublin_to_clusters(model, &study->sources.site);
    defaults->nodes = model->nodes ? model->nodes : LUBLIN_NODES;
    defaults->cores_per_node = model->cores_per_node ? model->cores_per_node : MAX(of_profile, 1);
    if (!model->nodes)
        model->nodes = least_in_study(study, REPLAY_OPTION(nodes), defaults);
    if (!model->cores_per_node)
        model->cores_per_node = least_in_study(study, REPLAY_OPTION(cores_per_node), defaults);
}

int study_prepare_generator(Study *study, ReplaySettings *defaults, Error *error)
{
    Generator *generator = &study->generator;
    if (generator->model == &workload_models[MODEL_LUBLIN])
        match_machine_and_lublin(study, defaults);
    MixSource source = {&study->sources.profile, &study->sources.pairs};
    if (generator->model->prepare(generator, source, error) < 0)
        return -1;
    return generator->mix ? fit_machine_to_mix(study, defaults, error) : 0;
}
