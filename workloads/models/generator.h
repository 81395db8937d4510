/* The synthetic workloads behind one interface, for `generate` and for studies. */
#ifndef FRAGSIM_WORKLOADS_MODELS_GENERATOR_H
#define FRAGSIM_WORKLOADS_MODELS_GENERATOR_H

#include "workloads/models/lublin.h"
#include "workloads/models/mix.h"

typedef struct Generator Generator;

typedef struct {
    const char *name;
    const Option *options;
    size_t offset; /* of its settings in a Generator */
    /* Once the settings are complete. The source must outlive the generator. */
    int (*prepare)(Generator *generator, MixSource source, Error *error);
    /* Fills an empty workload; threads may share a generator. Call workload_free whether or not
     * it fails. */
    int (*draw)(const Generator *generator, int64_t seed, Workload *workload, Error *error);
    bool (*is_batch)(const Generator *generator);
} WorkloadModel;

/* Start from {0}. */
struct Generator {
    const WorkloadModel *model; /* NULL for none */
    MixSettings mix_settings;
    LublinSettings lublin;
    Mix *mix; /* once prepared, if that is the model */
};

enum { MODEL_MIX, MODEL_LUBLIN, MODEL_COUNT };
extern const WorkloadModel workload_models[MODEL_COUNT];
const char *workload_model_name(size_t index);

/* The settings that the model's options set. */
static inline void *generator_settings(Generator *generator)
{
    return (char *)generator + generator->model->offset;
}

/* Adds the model's options under its name. False when memory ran out. */
bool generator_add_json(cJSON *object, const Generator *generator);
void generator_free(Generator *generator);

#endif
