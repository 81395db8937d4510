#include <math.h>

#include "base/io/output.h"
#include "base/os/path.h"
#include "jobs/optimize/findings.h"

typedef struct {
    int64_t run, batch;
    const char *name, *job_id, *state, *note;
    double value;
} RunRow;

static const Field run_columns[] = {
    FIELD(RunRow, run, FIELD_COUNT, NULL),  FIELD(RunRow, batch, FIELD_COUNT, NULL),
    FIELD(RunRow, name, FIELD_TEXT, NULL),  FIELD(RunRow, job_id, FIELD_TEXT, NULL),
    FIELD(RunRow, state, FIELD_TEXT, NULL), FIELD(RunRow, value, FIELD_REAL, NULL),
    FIELD(RunRow, note, FIELD_TEXT, NULL),  {0},
};

typedef struct {
    int64_t rank;
    const char *parameter;
    double total_effect;
} EffectRow;

static const Field effect_columns[] = {
    FIELD(EffectRow, rank, FIELD_COUNT, NULL),
    FIELD(EffectRow, parameter, FIELD_TEXT, NULL),
    FIELD(EffectRow, total_effect, FIELD_REAL, NULL),
    {0},
};

static RunRow run_row(const Optimization *optimization, const Trial *trial, const TrialName *name)
{
    return (RunRow){trial - optimization->trials.items + 1,
                    trial->batch,
                    name->text,
                    trial->job_id,
                    trial->state ? trial->state : "planned",
                    trial->note,
                    trial_value(trial, &optimization->problem)};
}

static EffectRow effect_row(const Findings *findings, size_t rank)
{
    size_t k = findings->sensitivity.ranking[rank];
    return (EffectRow){(int64_t)rank + 1, findings->optimization->trials.space.items[k].name,
                       findings->sensitivity.effects[k]};
}

static cJSON *trial_json(const Optimization *optimization, const Trial *trial)
{
    if (!trial)
        return cJSON_CreateNull();
    const Space *space = &optimization->trials.space;
    TrialName name = trial_name(optimization, trial);
    RunRow row = run_row(optimization, trial, &name);
    cJSON *json = cJSON_CreateObject();
    bool whole = fields_add_json(json, run_columns, &row);
    cJSON *parameters = cJSON_AddObjectToObject(json, "parameters");
    for (size_t k = 0; whole && k < space->count; k++)
        whole = json_put_real(parameters, space->items[k].name, trial->values.at[k]);
    return json_if_whole(json, whole);
}

cJSON *findings_json(const Findings *findings)
{
    const Optimization *optimization = findings->optimization;
    const Trials *trials = &optimization->trials;
    cJSON *json = cJSON_CreateObject();
    bool whole = json_put(json, "best", trial_json(optimization, trials_best(trials))) &&
                 json_put_text(json, "folder", findings->folder) &&
                 json_put_real(json, "budget", (double)findings->budget) &&
                 json_put_real(json, "model_fit", findings->sensitivity.fit);
    cJSON *effects = cJSON_AddArrayToObject(json, "sensitivity");
    cJSON *runs = cJSON_AddArrayToObject(json, "runs");
    for (size_t rank = 0; whole && rank < findings->sensitivity.count; rank++) {
        EffectRow row = effect_row(findings, rank);
        cJSON *effect = cJSON_CreateObject();
        whole = json_put(effects, NULL, effect) && fields_add_json(effect, effect_columns, &row);
    }
    for (size_t i = 0; whole && i < trials->count; i++)
        whole = json_put(runs, NULL, trial_json(optimization, &trials->items[i]));
    return json_if_whole(json, whole && effects && runs);
}

static int write_and_free(const Findings *findings, const char *name, Text *table, Error *error)
{
    Path path;
    bool done = text_check(table, error) == 0 &&
                path_format(&path, error, "%s/%s", findings->folder, name) == 0 &&
                output_write_file(path.text, table, error) == 0;
    text_free(table);
    return done ? 0 : -1;
}

/* The prefix lets a parameter be called `batch` or `state`. */
int findings_write_runs(const Findings *findings, Error *error)
{
    const Trials *trials = &findings->optimization->trials;
    Text table = {0};
    fields_add_keys(&table, run_columns, "");
    for (size_t k = 0; k < trials->space.count; k++)
        text_format(&table, "param_%s,", trials->space.items[k].name);
    fields_end_row(&table);
    for (size_t i = 0; i < trials->count; i++) {
        TrialName name = trial_name(findings->optimization, &trials->items[i]);
        RunRow row = run_row(findings->optimization, &trials->items[i], &name);
        fields_add_cells(&table, run_columns, &row);
        for (size_t k = 0; k < trials->space.count; k++)
            text_format(&table, VALUE_FORMAT ",", trials->items[i].values.at[k]);
        fields_end_row(&table);
    }
    return write_and_free(findings, TRIALS_FILE, &table, error);
}

int findings_write_sensitivity(const Findings *findings, Error *error)
{
    Text table = {0};
    fields_add_keys(&table, effect_columns, "");
    fields_end_row(&table);
    for (size_t rank = 0; rank < findings->sensitivity.count; rank++) {
        EffectRow row = effect_row(findings, rank);
        fields_add_cells(&table, effect_columns, &row);
        fields_end_row(&table);
    }
    return write_and_free(findings, SENSITIVITY_FILE, &table, error);
}
