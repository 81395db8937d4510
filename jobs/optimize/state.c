#include "jobs/optimize/state.h"

#include <math.h>
#include <string.h>

#include "base/io/input.h"
#include "base/io/output.h"

enum { FILE_LIMIT = 64 << 20 };

static const char *text_or_null(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

/* Its keys are the words of the command line, for the message of check_problem. */
static cJSON *problem_json(const Optimization *optimization)
{
    const Problem *problem = &optimization->problem;
    const Space *space = &optimization->trials.space;
    cJSON *json = cJSON_CreateObject();
    Text ranges = {0};
    for (size_t k = 0; k < space->count; k++) {
        text_add(&ranges, k ? " " : "");
        parameter_add_range(&ranges, &space->items[k]);
    }
    bool whole = json_put(json, "param", json_from_text(&ranges, false)) &&
                 json_put_text(json, "class", problem->class) &&
                 json_put_text(json, "name", problem->name) &&
                 json_put_real(json, "np", (double)problem->np) &&
                 json_put_text(json, "target", target_name((size_t)problem->target)) &&
                 cJSON_AddBoolToObject(json, "maximize", problem->maximizes) &&
                 json_put_real(json, "design", (double)problem->design) &&
                 json_put_real(json, "seed", (double)problem->seed) &&
                 json_put_real(json, "inputs", (double)problem->inputs);
    return json_if_whole(json, whole);
}

/* The result stays text, since cJSON may drop a double's last bit. The values have 15 digits. */
static cJSON *trial_json(const Trial *trial, const Space *space)
{
    cJSON *json = cJSON_CreateObject();
    bool whole =
        json_put_real(json, "batch", (double)trial->batch) &&
        json_put(json, "values", cJSON_CreateDoubleArray(trial->values.at, (int)space->count)) &&
        json_put_text(json, "state", trial->state) &&
        json_put_text(json, "job_id", trial->job_id) &&
        json_put_text(json, "result", trial->result) && json_put_text(json, "note", trial->note);
    return json_if_whole(json, whole);
}

int optimization_write(const Optimization *optimization, const char *path, Error *error)
{
    const Trials *trials = &optimization->trials;
    Text text = {0};
    cJSON *json = cJSON_CreateObject();
    bool whole = json_put_real(json, "version", OPTIMIZATION_VERSION) &&
                 json_put(json, "problem", problem_json(optimization)) &&
                 json_put_real(json, "commands", (double)optimization->commands) &&
                 json_put_real(json, "last_id", (double)optimization->last_id) &&
                 json_put_text(json, "submission", optimization->submission);
    cJSON *runs = cJSON_AddArrayToObject(json, "runs");
    for (size_t i = 0; whole && i < trials->count; i++)
        whole = json_put(runs, NULL, trial_json(&trials->items[i], &trials->space));
    json_add_and_delete(&text, json_if_whole(json, whole));
    int status = text_check(&text, error) < 0 ? -1 : output_write_file(path, &text, error);
    text_free(&text);
    return status;
}

static int fail_damaged(const char *key, Error *error)
{
    return FAIL(error, "is damaged at '%s'; restore it, or give another NAME or --out", key);
}

static int fail_other(const cJSON *stored, Error *error)
{
    Text value = {0};
    json_add_line(&value, stored);
    if (strcmp(stored->string, "inputs") == 0)
        error_write(error, "this optimisation began with other input files");
    else
        error_write(error, "this optimisation began with %s %.*s", stored->string,
                    (int)strcspn(text_string(&value), "\n"), text_string(&value));
    error_append(error, "; give the same to go on with it, or another NAME to start a new one");
    text_free(&value);
    return -1;
}

static int check_problem(const Optimization *optimization, const cJSON *stored, Error *error)
{
    cJSON *given = problem_json(optimization);
    int status = given ? 0 : FAIL_MEMORY(error);
    JSON_EACH (member, given) {
        const cJSON *other = cJSON_GetObjectItem(stored, member->string);
        if (status == 0 && !cJSON_Compare(member, other, true))
            status = other ? fail_other(other, error) : fail_damaged(member->string, error);
    }
    cJSON_Delete(given);
    return status;
}

static bool read_values(const Space *space, const cJSON *array, Point *values)
{
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != (int)space->count)
        return false;
    for (size_t k = 0; k < space->count; k++) {
        values->at[k] = cJSON_GetNumberValue(cJSON_GetArrayItem(array, (int)k));
        if (!(values->at[k] >= space->items[k].low && values->at[k] <= space->items[k].high))
            return false;
    }
    return true;
}

static int read_trial(Optimization *optimization, const cJSON *json, Error *error)
{
    Trials *trials = &optimization->trials;
    Point values = {0};
    double batch = json_number(json, "batch");
    const char *state = text_or_null(json, "state");
    if (!read_values(&trials->space, cJSON_GetObjectItem(json, "values"), &values))
        return fail_damaged("values", error);
    if (!(batch >= 1 && batch <= BUDGET_LIMIT))
        return fail_damaged("batch", error);
    if (state && optimization_has_open_batch(optimization))
        return fail_damaged("state", error);
    Trial *trial = trials_add(trials, &values, (int64_t)batch);
    if (!trial)
        return FAIL_MEMORY(error);
    trial->state = optimization_keep(optimization, state);
    trial->job_id = optimization_keep(optimization, text_or_null(json, "job_id"));
    trial->result = optimization_keep(optimization, text_or_null(json, "result"));
    trial->note = optimization_keep(optimization, text_or_null(json, "note"));
    trial_judge(trial, &optimization->problem);
    return 0;
}

static int read_json(Optimization *optimization, const cJSON *json, Error *error)
{
    const cJSON *runs = cJSON_GetObjectItem(json, "runs");
    double version = json_number(json, "version");
    double last_id = json_number(json, "last_id");
    double commands = json_number(json, "commands");
    if (version > OPTIMIZATION_VERSION)
        return FAIL(error, "its format version %g is newer than the %d that this fragsim reads",
                    version, OPTIMIZATION_VERSION);
    if (!(version >= 1))
        return FAIL(error,
                    "is damaged, or holds no optimisation; restore it, or give another --out");
    if (check_problem(optimization, cJSON_GetObjectItem(json, "problem"), error) < 0)
        return -1;
    if (!(last_id >= 0 && last_id <= (double)TIME_LIMIT))
        return fail_damaged("last_id", error);
    if (commands < 0 || commands > UINT32_MAX)
        return fail_damaged("commands", error);
    if (!cJSON_IsArray(runs) || cJSON_GetArraySize(runs) > BUDGET_LIMIT)
        return fail_damaged("runs", error);
    optimization->last_id = (int64_t)last_id;
    optimization->commands = isnan(commands) ? 0 : (int64_t)commands;
    optimization->submission = optimization_keep(optimization, text_or_null(json, "submission"));
    JSON_EACH (run, runs)
        if (read_trial(optimization, run, error) < 0)
            return -1;
    if (optimization->submission && !optimization_has_open_batch(optimization))
        return fail_damaged("submission", error);
    return words_check(&optimization->texts, error);
}

int optimization_read(Optimization *optimization, const char *path, Error *error)
{
    Text text = {0};
    int status = input_read_file(path, &text, FILE_LIMIT, error);
    cJSON *json = status < 0 ? NULL : cJSON_Parse(text_string(&text));
    if (status == 0 && read_json(optimization, json, error) < 0)
        status = FAIL_HERE(error, path, 0);
    cJSON_Delete(json);
    text_free(&text);
    return status;
}
