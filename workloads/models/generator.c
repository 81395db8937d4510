#include "workloads/models/generator.h"

static int prepare_mix(Generator *generator, MixSource source, Error *error)
{
    generator->mix = mix_create(&generator->mix_settings, source, error);
    return generator->mix ? 0 : -1;
}

static int draw_mix(const Generator *generator, int64_t seed, Workload *workload, Error *error)
{
    return mix_draw(generator->mix, seed, workload, error);
}

static bool mix_is_batch(const Generator *generator)
{
    return !generator->mix_settings.mean_gap;
}

static int prepare_lublin(Generator *generator, MixSource source, Error *error)
{
    (void)source;
    return lublin_settle(&generator->lublin, error);
}

static int draw_lublin(const Generator *generator, int64_t seed, Workload *workload, Error *error)
{
    return lublin_draw(&generator->lublin, seed, workload, error);
}

static bool lublin_is_batch(const Generator *generator)
{
    return generator->lublin.jobs == 1;
}

const WorkloadModel workload_models[MODEL_COUNT] = {
    [MODEL_MIX] = {"mix", mix_options, offsetof(Generator, mix_settings), prepare_mix, draw_mix,
                   mix_is_batch},
    [MODEL_LUBLIN] = {"lublin", lublin_options, offsetof(Generator, lublin), prepare_lublin,
                      draw_lublin, lublin_is_batch},
};

const char *workload_model_name(size_t index)
{
    return index < MODEL_COUNT ? workload_models[index].name : NULL;
}

bool generator_add_json(cJSON *object, const Generator *generator)
{
    const WorkloadModel *model = generator->model;
    cJSON *options = cJSON_AddObjectToObject(object, model->name);
    if (!options_add_json(options, model->options, (const char *)generator + model->offset))
        return false;
    /* Left out at their defaults, so that the manifest of an earlier release is the same study. */
    if (!generator->mix_settings.max_ranks)
        cJSON_DeleteItemFromObject(options, "max_ranks");
    if (generator->mix_settings.limit_factor == 1)
        cJSON_DeleteItemFromObject(options, "limit_factor");
    return true;
}

void generator_free(Generator *generator)
{
    mix_destroy(generator->mix);
    if (generator->model)
        options_release(generator->model->options, generator_settings(generator));
    *generator = (Generator){0};
}
