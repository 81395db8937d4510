#include <math.h>

#include "base/align.h"
#include "jobs/optimize/findings.h"

#define POOR_FIT 0.5

static void add_aligned(Text *out, Text *rows)
{
    align_columns(out, rows);
    text_free(rows);
}

static void add_best(Text *out, const Optimization *optimization, const Trial *best)
{
    const Problem *problem = &optimization->problem;
    text_format(out, "The %s %s in %zu runs is %s%s, from the job %s.\n\n",
                problem->maximizes ? "highest" : "lowest",
                problem->target == TARGET_RESULT ? "result" : "program time",
                optimization->trials.count, best->result,
                problem->target == TARGET_RESULT ? "" : " s", trial_name(optimization, best).text);
}

static void add_parameters(Text *out, const Findings *findings, const Trial *best)
{
    const Sensitivity *sensitivity = &findings->sensitivity;
    const Space *space = &findings->optimization->trials.space;
    Text rows = {0};
    text_format(&rows, "Parameter\tBest value\tRange%s\n",
                sensitivity->count ? "\tSensitivity" : "");
    for (size_t rank = 0; rank < space->count; rank++) {
        size_t k = sensitivity->count ? sensitivity->ranking[rank] : rank;
        const Parameter *parameter = &space->items[k];
        text_format(&rows, "%s\t" VALUE_FORMAT "\t" VALUE_FORMAT " to " VALUE_FORMAT,
                    parameter->name, best->values.at[k], parameter->low, parameter->high);
        if (sensitivity->count)
            text_format(&rows, "\t%.1f %%", 100 * sensitivity->effects[k]);
        text_add_char(&rows, '\n');
    }
    add_aligned(out, &rows);
    text_add_char(out, '\n');
}

static void add_trust(Text *out, const Sensitivity *sensitivity)
{
    if (!sensitivity->count) {
        text_add(out,
                 "The parameters cannot be ranked: the results are too few, or all the same.\n");
        return;
    }
    text_add(out, "Sensitivity is the share of the variance that a parameter has a part in.\n");
    if (isnan(sensitivity->fit))
        text_add(out, "Do not rely on the ranking: the design has too few different results to "
                      "check its model.\n");
    else
        text_format(out, "It comes from a model that predicts %.0f %% of the design's variance.\n",
                    floor(100 * fmax(sensitivity->fit, 0)));
    if (sensitivity->fit < POOR_FIT)
        text_add(out,
                 "Do not rely on the ranking: the results are too rough or too noisy for so few "
                 "runs.\n");
}

/* The search leaves a parameter that does not matter anywhere, and often on a bound. */
static void add_bounds(Text *out, const Findings *findings, const Trial *best)
{
    const Space *space = &findings->optimization->trials.space;
    for (size_t k = 0; k < findings->sensitivity.count; k++)
        if (findings->sensitivity.effects[k] >= 0.001 &&
            (best->values.at[k] == space->items[k].low ||
             best->values.at[k] == space->items[k].high))
            text_format(out,
                        "The best %s is at the end of its range, so a wider one may do better.\n",
                        space->items[k].name);
}

static void add_caveats(Text *out, const Findings *findings)
{
    const Trials *trials = &findings->optimization->trials;
    size_t missing = trials->count - trials_count_results(trials);
    if (missing)
        text_format(out, "%zu of the runs gave no result; the table says why.\n", missing);
    if ((int64_t)trials->count < findings->budget)
        text_add(out, "The budget is not spent, since the search found no values left to try.\n");
    if (findings->optimization->problem.target == TARGET_PROGRAM_TIME)
        text_add(out,
                 "Times vary, and the best of many is partly luck. Run it again to check it.\n");
}

void findings_add_answer(Text *out, const Findings *findings)
{
    const Trial *best = trials_best(&findings->optimization->trials);
    if (best) {
        add_best(out, findings->optimization, best);
        add_parameters(out, findings, best);
        if (findings->optimization->trials.space.count > 1)
            add_trust(out, &findings->sensitivity);
        add_bounds(out, findings, best);
    }
    add_caveats(out, findings);
    text_format(out, "All runs are in %s/" TRIALS_FILE ".\n", findings->folder);
}

void findings_add_progress(Text *out, const Findings *findings)
{
    const Trials *trials = &findings->optimization->trials;
    const Sensitivity *sensitivity = &findings->sensitivity;
    const Trial *best = trials_best(trials);
    text_format(out, "%zu of %lld runs have ended", trials->count, (long long)findings->budget);
    if (best)
        text_format(out, "; the best so far is %s", best->result);
    text_add(out, ".\n");
    if (sensitivity->count < 2)
        return;
    for (size_t rank = 0; rank < sensitivity->count; rank++) {
        size_t k = sensitivity->ranking[rank];
        text_format(out, "%s%s (%.1f %%)",
                    rank ? ", " : "By sensitivity: ", trials->space.items[k].name,
                    100 * sensitivity->effects[k]);
    }
    text_add(out, sensitivity->fit >= POOR_FIT ? ".\n" : ". Do not rely on this ranking yet.\n");
}

void findings_add_plan(Text *out, const Findings *findings)
{
    const Optimization *optimization = findings->optimization;
    const Trials *trials = &optimization->trials;
    if (!optimization_has_open_batch(optimization)) {
        text_add(out, "There is nothing left to run.\n");
        return;
    }
    const Trial *first = optimization_open_batch(optimization);
    const Trial *end = trials->items + trials->count;
    Text rows = {0};
    text_format(out, "%s has %td run%s, of a budget of %lld. This dry run submits nothing.\n\n",
                first->batch == 1 ? "The design" : "The next batch", end - first,
                plural(end - first), (long long)findings->budget);
    text_add(&rows, "Job");
    for (size_t k = 0; k < trials->space.count; k++)
        text_format(&rows, "\t%s", trials->space.items[k].name);
    for (const Trial *trial = first; trial < end; trial++) {
        text_format(&rows, "\n%s", trial_name(optimization, trial).text);
        for (size_t k = 0; k < trials->space.count; k++)
            text_format(&rows, "\t" VALUE_FORMAT, trial->values.at[k]);
    }
    text_add_char(&rows, '\n');
    add_aligned(out, &rows);
}
