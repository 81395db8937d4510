#include "study/sweep/study_size.h"

#include <string.h>

#include "base/number.h"
#include "study/sweep/axis.h"

/* How many values each of replay_options takes; 0 for one that is not given. */
typedef struct {
    size_t counts[REPLAY_OPTION_COUNT];
} AxisCounts;

static void add_axis(AxisCounts *axes, const Node *value)
{
    const Option *option =
        option_find(replay_options, &(Suggestion){.typed = span_of(value->key->text)});
    if (option)
        axes->counts[option - replay_options] = axis_count(option, value);
}

static double cells_of(const AxisCounts *axes)
{
    double cells = 1;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        cells *= (double)MAX(axes->counts[i], 1);
    return cells;
}

static double cells_with(AxisCounts inherited, const Node *map)
{
    for (const Node *value = map->first; value && map->kind == NODE_MAP; value = value->next)
        add_axis(&inherited, value);
    return cells_of(&inherited);
}

double study_size_of_block(const Node *map)
{
    return cells_with((AxisCounts){{0}}, map);
}

static double repeats_in(const Node *value)
{
    int64_t repeats;
    return number_parse_integer(span_of(value->text), &repeats) == NUMBER_OK && repeats >= 1 &&
                   repeats <= RUN_LIMIT
               ? (double)repeats
               : 1;
}

int study_size_check(const Node *root, const char *file, Error *error)
{
    AxisCounts axes = {{0}};
    double repeats = 1;
    for (const Node *value = root->first; value; value = value->next) {
        if (strcmp(value->key->text, "repeats") == 0)
            repeats = repeats_in(value);
        add_axis(&axes, value);
        if (cells_of(&axes) * repeats > RUN_LIMIT)
            return fail_too_many_runs(file, value->line, error);
    }
    const Node *also = node_member(root, "also");
    if (!also)
        return 0;
    double cells = cells_of(&axes);
    bool is_list = also->kind == NODE_LIST;
    for (const Node *map = is_list ? also->first : also; map; map = is_list ? map->next : NULL)
        if ((cells += cells_with(axes, map)) * repeats > RUN_LIMIT)
            return fail_too_many_runs(file, also->key->line, error);
    return 0;
}
