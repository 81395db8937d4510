/* Blocks depend neither on the draws nor on the run times, so within each the controls are still a
 * random pick. */
#include "deploy/audit/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "base/interner.h"

/* A block of n holds n - 1 comparisons, so from here on at most a quarter is lost. */
enum { FEWEST_IN_BLOCK = 4 };

/* What submissions may differ in, once too few are alike without that. */
typedef enum { ALL_ALIKE, ANY_NAME, ANY_USER, ANY_LIMIT, LOOSENESS_COUNT } Looseness;

static Likeness loosened(Likeness likeness, Looseness looseness)
{
    likeness.name = looseness >= ANY_NAME ? NAME_NONE : likeness.name;
    likeness.user = looseness >= ANY_USER ? NAME_NONE : likeness.user;
    likeness.limit = looseness >= ANY_LIMIT ? -(likeness.limit > 0) : likeness.limit;
    return likeness;
}

static bool awaits_block(const MarkedSubmission *submission)
{
    return submission->did <= DID_CONTROL && submission->block == NAME_NONE;
}

/* `groups` and `sizes` have room for a number for each submission. False when memory ran out. */
static bool form_some(Experiment *experiment, Looseness looseness, uint32_t *groups,
                      uint32_t *sizes)
{
    Interner alike = {.key_size = sizeof(Likeness)};
    bool whole = true;
    memset(sizes, 0, experiment->submission_count * sizeof *sizes);
    for (size_t i = 0; whole && i < experiment->submission_count; i++) {
        Likeness key = loosened(experiment->submissions[i].likeness, looseness);
        if (awaits_block(&experiment->submissions[i]) &&
            (whole = (groups[i] = interner_add(&alike, &key)) != INTERNER_FAILED))
            sizes[groups[i]]++;
    }
    for (size_t i = 0; whole && i < experiment->submission_count; i++)
        if (awaits_block(&experiment->submissions[i]) &&
            (sizes[groups[i]] >= FEWEST_IN_BLOCK || looseness == ANY_LIMIT))
            experiment->submissions[i].block = groups[i] * LOOSENESS_COUNT + looseness;
    interner_free(&alike);
    return whole;
}

int likeness_compare_sizes(const Likeness *a, const Likeness *b)
{
    if (a->app != b->app)
        return COMPARE(a->app, b->app);
    if (a->threads != b->threads)
        return COMPARE(a->threads, b->threads);
    return a->ranks != b->ranks ? COMPARE(a->ranks, b->ranks) : COMPARE(a->nodes, b->nodes);
}

static int by_block(const void *first, const void *second, void *submissions)
{
    const MarkedRun *runs[] = {first, second};
    const MarkedSubmission *a = (const MarkedSubmission *)submissions + runs[0]->submission;
    const MarkedSubmission *b = (const MarkedSubmission *)submissions + runs[1]->submission;
    int order = likeness_compare_sizes(&a->likeness, &b->likeness);
    if (order)
        return order;
    return a->block != b->block ? COMPARE(a->block, b->block) : COMPARE(a, b);
}

int experiment_form_blocks(Experiment *experiment, Error *error)
{
    uint32_t *numbers = calloc(2 * experiment->submission_count + 1, sizeof *numbers);
    bool whole = numbers;
    for (size_t i = 0; i < experiment->submission_count; i++)
        experiment->submissions[i].block = NAME_NONE;
    for (Looseness looseness = ALL_ALIKE; whole && looseness < LOOSENESS_COUNT; looseness++)
        whole = form_some(experiment, looseness, numbers, numbers + experiment->submission_count);
    free(numbers);
    if (whole && experiment->run_count)
        qsort_r(experiment->runs, experiment->run_count, sizeof *experiment->runs, by_block,
                experiment->submissions);
    return whole ? 0 : FAIL_MEMORY(error);
}
