#include "profiles/pair_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_WARNINGS = 10 };

/* Sums of whole microseconds, so that no mean depends on the order of the rows. */
typedef struct {
    Wide compact, shared;
    size_t rows;
    const PairRow *first;
} Sums;

typedef struct {
    PairTable *table;
    const PairRows *rows;
    PairSide sides[PAIR_CASE_LIMIT]; /* in the order of the cases */
    Sums of_case[PAIR_CASE_LIMIT];
    Sums *of_pair;
} Gathering;

typedef struct {
    char text[160];
} SideName;

static SideName name_of(const PairSide *side)
{
    SideName name;
    (void)snprintf(name.text, sizeof name.text, "%s%s%s with %d ranks",
                   span_excerpt(span_of(side->app)).text, *side->class ? "." : "",
                   span_excerpt(span_of(side->class)).text, side->ranks);
    return name;
}

static int by_program_and_ranks(const void *first, const void *second)
{
    const PairSide *a = first;
    const PairSide *b = second;
    int order = a->app != b->app ? strcasecmp(a->app, b->app) : strcasecmp(a->class, b->class);
    return order ? order : COMPARE(a->ranks, b->ranks);
}

static uint32_t case_of(const Gathering *gathering, const PairSide *side)
{
    const PairSide *found = bsearch(side, gathering->sides, gathering->table->case_count,
                                    sizeof *side, by_program_and_ranks);
    return found ? (uint32_t)(found - gathering->sides) : CASE_NONE;
}

static int list_cases(Gathering *gathering, Error *error)
{
    PairTable *table = gathering->table;
    const PairRow *first = gathering->rows->rows;
    table->case_count = 0;
    table->cores_per_node = first->cores_per_node;
    for (const PairRow *row = first; row < first + gathering->rows->count; row++) {
        table->emulated |= row->emulated;
        if (row->cores_per_node != first->cores_per_node)
            return FAIL_AT(error, table->file, row->line,
                           "cores_per_node is %d, but %d on line %zu; a pair table is for one "
                           "size of node",
                           row->cores_per_node, first->cores_per_node, first->line);
        if (case_of(gathering, &row->own) != CASE_NONE)
            continue;
        if (table->case_count == PAIR_CASE_LIMIT)
            return FAIL_AT(error, table->file, row->line,
                           "a pair table may have at most %d cases of a program and a rank count",
                           PAIR_CASE_LIMIT);
        gathering->sides[table->case_count++] = row->own;
        qsort(gathering->sides, table->case_count, sizeof row->own, by_program_and_ranks);
    }
    return 0;
}

static int fail_one_way(const PairTable *table, const PairRow *row, Error *error)
{
    return FAIL_AT(error, table->file, row->line,
                   "%s is timed beside %s, but not the other way round; a pair needs the times of "
                   "both programs",
                   name_of(&row->own).text, name_of(&row->partner).text);
}

static void add_to(Sums *sums, const PairRow *row)
{
    sums->compact += row->compact;
    sums->shared += row->shared;
    if (!sums->rows++)
        sums->first = row;
}

static int sum_rows(Gathering *gathering, Error *error)
{
    const PairRow *first = gathering->rows->rows;
    for (const PairRow *row = first; row < first + gathering->rows->count; row++) {
        uint32_t own = case_of(gathering, &row->own);
        add_to(&gathering->of_case[own], row);
        if (!*row->partner.app)
            continue;
        uint32_t partner = case_of(gathering, &row->partner);
        if (partner == CASE_NONE)
            return fail_one_way(gathering->table, row, error);
        add_to(&gathering->of_pair[own * gathering->table->case_count + partner], row);
    }
    return 0;
}

static int name_case(PairTable *table, PairCase *named, const PairSide *side, Error *error)
{
    Text program = {0};
    text_format(&program, "%s%s%s", side->app, *side->class ? "." : "", side->class);
    named->program = program.failed ? NAME_NONE : names_add(&table->programs, text_span(&program));
    named->app = names_add(&table->apps, span_of(side->app));
    named->ranks = side->ranks;
    text_free(&program);
    return named->program == NAME_NONE || named->app == NAME_NONE ? FAIL_MEMORY(error) : 0;
}

static int fill_case(Gathering *gathering, size_t own, Error *error)
{
    PairTable *table = gathering->table;
    PairCase *filled = &table->cases[own];
    const Sums *all = &gathering->of_case[own];
    size_t count = table->case_count;
    filled->compact = (Time)(all->compact / (Wide)all->rows);
    for (size_t partner = 0; partner < count; partner++) {
        const Sums *sums = &gathering->of_pair[own * count + partner];
        if (!sums->rows)
            continue;
        if (!gathering->of_pair[partner * count + own].rows)
            return fail_one_way(table, sums->first, error);
        double speed = (double)sums->compact / (double)sums->shared;
        if (speed < 1.0 / PAIR_SPEED_LIMIT || speed > PAIR_SPEED_LIMIT)
            return FAIL_AT(error, table->file, sums->first->line,
                           "%s has a speed of %g beside %s; expected 1/%d to %d. Are both times in "
                           "seconds?",
                           name_of(&sums->first->own).text, speed,
                           name_of(&sums->first->partner).text, PAIR_SPEED_LIMIT, PAIR_SPEED_LIMIT);
        table->pairs[own * count + partner].speed = speed;
        filled->best_speed = MAX(filled->best_speed, speed);
    }
    if (filled->best_speed == 0 && span_count(text_span(&table->warnings), '\n') < MOST_WARNINGS)
        text_format(&table->warnings, "%s: %s has no partner, so it never shares a node\n",
                    table->file, name_of(&gathering->sides[own]).text);
    return name_case(table, filled, &gathering->sides[own], error);
}

static int fill_table(Gathering *gathering, Error *error)
{
    PairTable *table = gathering->table;
    size_t count = table->case_count;
    gathering->of_pair = calloc(count * count + 1, sizeof *gathering->of_pair);
    table->pairs = calloc(count * count + 1, sizeof *table->pairs);
    table->cases = calloc(count + 1, sizeof *table->cases);
    if (!gathering->of_pair || !table->pairs || !table->cases)
        return FAIL_MEMORY(error);
    if (sum_rows(gathering, error) < 0)
        return -1;
    for (size_t own = 0; own < count; own++)
        if (fill_case(gathering, own, error) < 0)
            return -1;
    return 0;
}

int pair_cases_gather(PairTable *table, const PairRows *rows, Error *error)
{
    Gathering gathering = {.table = table, .rows = rows};
    int status = list_cases(&gathering, error) < 0 ? -1 : fill_table(&gathering, error);
    free(gathering.of_pair);
    return status;
}
