#include "jobs/optimize/optimization.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

const char *target_name(size_t index)
{
    static const char *const names[] = {"result", "program_time"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

void optimization_free(Optimization *optimization)
{
    free(optimization->trials.items);
    words_free(&optimization->texts);
}

const char *optimization_keep(Optimization *optimization, const char *text)
{
    Words *texts = &optimization->texts;
    if (!text)
        return NULL;
    words_add(texts, text);
    return texts->failed ? "" : texts->items[texts->count - 1];
}

TrialName trial_name(const Optimization *optimization, const Trial *trial)
{
    TrialName name;
    snprintf(name.text, sizeof name.text, "%s-%td", optimization->problem.name,
             trial - optimization->trials.items + 1);
    return name;
}

static size_t count_ended(const Trials *trials)
{
    size_t count = trials->count;
    while (count && !trials->items[count - 1].state)
        count--;
    return count;
}

Trial *optimization_open_batch(const Optimization *optimization)
{
    return optimization->trials.items + count_ended(&optimization->trials);
}

bool optimization_has_open_batch(const Optimization *optimization)
{
    return count_ended(&optimization->trials) < optimization->trials.count;
}

/* As JSON, which needs no escapes for such names and numbers. */
static void add_parameters(Text *out, const Space *space, const Trial *trial)
{
    for (size_t k = 0; k < space->count; k++)
        text_format(out, "%c\"%s\":\"" VALUE_FORMAT "\"", k ? ',' : '{', space->items[k].name,
                    trial->values.at[k]);
    text_add_char(out, '}');
}

cJSON *optimization_rows(const Optimization *optimization)
{
    const Trials *trials = &optimization->trials;
    cJSON *rows = cJSON_CreateArray();
    bool whole = rows;
    for (size_t i = count_ended(trials); whole && i < trials->count; i++) {
        cJSON *row = cJSON_CreateObject();
        Text parameters = {0};
        add_parameters(&parameters, &trials->space, &trials->items[i]);
        whole = json_put(rows, NULL, row) &&
                json_put_text(row, "name", trial_name(optimization, &trials->items[i]).text) &&
                json_put_real(row, "np", (double)optimization->problem.np) && !parameters.failed &&
                json_put_text(row, "parameters", text_string(&parameters));
        text_free(&parameters);
    }
    return json_if_whole(rows, whole);
}

static const Run *find_run(const Optimization *optimization, const Trial *trial, const Runs *runs)
{
    TrialName name = trial_name(optimization, trial);
    Text parameters = {0};
    const Run *found = NULL;
    add_parameters(&parameters, &optimization->trials.space, trial);
    EACH_RUN (run, runs)
        if (strcmp(run->name, name.text) == 0 && run->parameters &&
            strcmp(run->parameters, text_string(&parameters)) == 0)
            found = run;
    text_free(&parameters);
    return found;
}

bool optimization_is_submitted_as(const Optimization *optimization, const Runs *runs)
{
    const Trials *trials = &optimization->trials;
    for (size_t i = count_ended(trials); i < trials->count; i++) {
        const Run *run = find_run(optimization, &trials->items[i], runs);
        if (!run || run->id <= optimization->last_id || !run->submission)
            return false;
    }
    return true;
}

/* Fortran may write the exponent with a D. */
static double number_in(const char *result)
{
    char text[128];
    double value;
    if (!result || snprintf(text, sizeof text, "%s", result) >= (int)sizeof text)
        return NAN;
    char *exponent = strpbrk(text, "dD");
    if (exponent)
        *exponent = 'e';
    return number_parse_real(span_of(text), &value) == NUMBER_OK ? value : NAN;
}

void trial_judge(Trial *trial, const Problem *problem)
{
    const char *state = trial->state ? trial->state : STATE_PENDING;
    bool is_completed = strcmp(state, STATE_COMPLETED) == 0;
    double value = is_completed ? number_in(trial->result) : NAN;
    trial->loss = problem->maximizes ? -value : value;
    trial->has_failed = isnan(value) && (is_completed || strcmp(state, STATE_FAILED) == 0 ||
                                         strcmp(state, STATE_TIMEOUT) == 0);
}

double trial_value(const Trial *trial, const Problem *problem)
{
    return problem->maximizes ? -trial->loss : trial->loss;
}

static void add_why_no_result(Text *out, const Run *run)
{
    const char *words[] = {run->reason, run->error};
    if (run_is(run, STATE_COMPLETED) && run->result)
        text_format(out, "its result '%s' is not a number",
                    span_excerpt(span_of(run->result)).text);
    else if (run_is(run, STATE_COMPLETED))
        text_add(out, "no result was found in its output");
    else if (run->exit_code > 0)
        text_format(out, "exit code %lld", (long long)run->exit_code);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i])
            text_format(out, "%s%s", out->size ? "; " : "", words[i]);
}

static void take_ending(Optimization *optimization, Trial *trial, const Run *run)
{
    Text result = {0};
    Text note = {0};
    if (optimization->problem.target == TARGET_RESULT)
        text_add(&result, run->result ? run->result : "");
    else if (run->program_time != TIME_NONE && run_is(run, STATE_COMPLETED))
        text_add_time(&result, run->program_time);
    trial->state = optimization_keep(optimization, run->state);
    trial->job_id = optimization_keep(optimization, run->job_id);
    trial->result = optimization_keep(optimization, result.size ? result.data : NULL);
    trial_judge(trial, &optimization->problem);
    if (isnan(trial->loss))
        add_why_no_result(&note, run);
    trial->note = optimization_keep(optimization, note.size ? note.data : NULL);
    optimization->texts.failed |= result.failed || note.failed;
    text_free(&result);
    text_free(&note);
}

int optimization_take_endings(Optimization *optimization, const Runs *runs, Error *error)
{
    Trials *trials = &optimization->trials;
    for (size_t i = count_ended(trials); i < trials->count; i++) {
        const Run *run = find_run(optimization, &trials->items[i], runs);
        if (run)
            take_ending(optimization, &trials->items[i], run);
        else
            trials->items[i].state = STATE_LOST;
    }
    optimization->submission = NULL;
    return words_check(&optimization->texts, error);
}
