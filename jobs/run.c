#include "jobs/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/nodes.h"

#define TEXT(member) FIELD(Run, member, FIELD_TEXT, NULL)
#define COUNT(member) FIELD(Run, member, FIELD_COUNT, NULL)
#define TIME(member) FIELD(Run, member, FIELD_TIME, NULL)
#define REAL(member) FIELD(Run, member, FIELD_REAL, NULL)

/* Both tables are the history's columns too: a change to them is a new version of it.
 * Only `is_exclusive` may be absent, so that releases with and without it share a history. */
/* clang-format off */
const Field run_fields[] = {
    TEXT(name), TEXT(table), TEXT(class), TEXT(user), TEXT(app), TEXT(job_id), TEXT(state),
    TEXT(reason), COUNT(row), COUNT(np), COUNT(cores_per_node), COUNT(base_nodes), COUNT(nodes),
    COUNT(most_nodes), TEXT(fragment), TEXT(placement), TEXT(resources), REAL(speedup),
    TIME(estimate), TIME(time_limit), TIME(submit), TIME(start), TIME(end), TIME(runtime),
    TIME(predicted), TIME(program_time), COUNT(exit_code), COUNT(step), COUNT(steps),
    COUNT(checkpoints), COUNT(restarts), TEXT(error), TEXT(result), REAL(mpi_fraction),
    REAL(io_fraction), TEXT(folder), TEXT(parameters), {0},
};

const Field run_inner_fields[] = {
    COUNT(id), COUNT(threads), TEXT(system), TEXT(tag), COUNT(position), COUNT(batch_number),
    COUNT(batch_index), TEXT(submission), COUNT(order_sum), COUNT(input_sum), COUNT(is_confirmed),
    COUNT(is_cancelled), TEXT(speedups), TIME(base_time), TEXT(progress_file), TEXT(step_pattern),
    TEXT(error_pattern), TEXT(result_file), TEXT(result_pattern), COUNT(is_exclusive), {0},
};
/* clang-format on */

void runs_free(Runs *runs)
{
    free(runs->items);
    words_free(&runs->texts);
    *runs = (Runs){0};
}

const char *runs_keep(Runs *runs, Span text)
{
    words_format(&runs->texts, "%.*s", (int)text.size, text.at);
    return runs->texts.failed ? "" : runs->texts.items[runs->texts.count - 1];
}

int runs_check(const Runs *runs, Error *error)
{
    return words_check(&runs->texts, error);
}

/* What the object lacks is unknown. */
static void read_fields(Runs *runs, Run *run, const Field *field, const cJSON *object)
{
    for (; field->key; field++) {
        const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, field->key));
        double number = json_number(object, field->key);
        double whole = field->kind == FIELD_TIME ? number * SECOND : number;
        void *member = run_member(run, field);
        if (field->kind == FIELD_TEXT)
            *(const char **)member = text ? runs_keep(runs, span_of(text)) : NULL;
        else if (field->kind == FIELD_REAL)
            *(double *)member = number;
        else
            *(int64_t *)member = fabs(whole) <= (double)TIME_LIMIT ? llround(whole) : TIME_NONE;
    }
}

static Run *add_from(Runs *runs, const cJSON *object)
{
    if (!ARRAY_RESERVE(runs->items, runs->capacity, runs->count + 1))
        return NULL;
    Run *run = &runs->items[runs->count++];
    read_fields(runs, run, run_fields, object);
    read_fields(runs, run, run_inner_fields, object);
    return run;
}

Run *runs_add(Runs *runs)
{
    return add_from(runs, NULL);
}

int runs_from_json(Runs *runs, const cJSON *array, Error *error)
{
    JSON_EACH (object, array) {
        const Run *run = add_from(runs, object);
        if (!run)
            return FAIL_MEMORY(error);
        if (!run->name || !run->class || !run->user || !run->state)
            return FAIL(error, "a job in the history has no name, class, user or state");
    }
    return runs_check(runs, error);
}

bool run_is(const Run *run, const char *state)
{
    return run->state && strcmp(run->state, state) == 0;
}

bool run_has_ended(const Run *run)
{
    return !run_is(run, STATE_SUBMITTING) && !run_is(run, STATE_PENDING) &&
           !run_is(run, STATE_RUNNING);
}

bool run_is_cyclic(const Run *run)
{
    return run->placement && strstr(run->placement, "cyclic");
}

int64_t run_charged_cores(const Run *run)
{
    /* An older history shows every reason for whole nodes but a class's `exclusive`. */
    bool has_whole_nodes = run->is_exclusive > 0 || run->np >= run->cores_per_node ||
                           (run->fragment && strcmp(run->fragment, "off") != 0);
    int64_t nodes = MIN(MAX(run->nodes, 0), CORE_LIMIT);
    int64_t whole = nodes * MIN(MAX(run->cores_per_node, 0), CORE_LIMIT);
    return MAX(run->np, has_whole_nodes ? whole : 0);
}

size_t runs_count_unfinished(const Runs *runs)
{
    size_t count = 0;
    EACH_RUN (run, runs)
        count += !run_has_ended(run);
    return count;
}

cJSON *run_json(const Run *run, bool is_whole)
{
    cJSON *object = cJSON_CreateObject();
    if (!fields_add_json(object, run_fields, run) ||
        (is_whole && !fields_add_json(object, run_inner_fields, run)))
        return json_if_whole(object, false);
    if (is_whole || !run->parameters)
        return object;
    cJSON_DeleteItemFromObject(object, "parameters");
    return json_if_whole(object, json_put(object, "parameters", cJSON_Parse(run->parameters)));
}

cJSON *runs_json(const Runs *runs, bool is_whole)
{
    cJSON *array = cJSON_CreateArray();
    bool whole = array;
    for (size_t i = 0; whole && i < runs->count; i++)
        whole = json_put(array, NULL, run_json(&runs->items[i], is_whole));
    return json_if_whole(array, whole);
}
