#include "study/sweep/block.h"

#include "base/io/json.h"
#include "base/options/yaml_options.h"

void block_init(Block *block, const AddedChoice *added)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        block->axes[i] = (Axis){.option = &replay_options[i], .added = added};
}

void block_free(Block *block)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        axis_free(&block->axes[i]);
}

int block_read_axis(Block *block, const Option *option, const Node *value, const char *file,
                    size_t most, Error *error)
{
    Axis *axis = &block->axes[option - replay_options];
    if (axis->count)
        return FAIL_AT(error, file, value->key->line, "%s is given twice; keep one",
                       value->key->text);
    axis->line = value->key->line;
    return axis_read(axis, value, file, most / block_size(block), error);
}

int block_read(Block *block, const Node *map, const char *file, size_t most, Error *error)
{
    if (map->kind != NODE_MAP || !map->count)
        return FAIL_AT(error, file, map->line, "expected options of 'run', such as {policy: fcfs}");
    for (const Node *value = map->first; value; value = value->next) {
        Suggestion name = {.typed = span_of(value->key->text)};
        const Option *option = option_find(replay_options, &name);
        if (!option)
            return fail_unknown_key(value->key, &name, file, error);
        if (block_read_axis(block, option, value, file, most, error) < 0)
            return -1;
    }
    return 0;
}

bool block_inherit(Block *block, const Block *other)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++) {
        const Axis *given = &other->axes[i];
        ReplaySettings settings = {0};
        if (block->axes[i].count)
            continue;
        block->axes[i].line = given->line;
        for (size_t value = 0; value < given->count; value++) {
            axis_apply(given, value, &settings);
            if (!axis_add(&block->axes[i], &settings))
                return false;
        }
    }
    return true;
}

size_t block_size(const Block *block)
{
    size_t cells = 1;
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        cells = MIN(cells * MAX(block->axes[i].count, 1), RUN_LIMIT + 1);
    return cells;
}

void block_apply(const Block *block, size_t cell, ReplaySettings *settings)
{
    for (size_t i = REPLAY_OPTION_COUNT; i--;) {
        const Axis *axis = &block->axes[i];
        if (axis->count == 1) {
            axis_apply(axis, 0, settings);
        } else if (axis->count) {
            axis_apply(axis, cell % axis->count, settings);
            cell /= axis->count;
        }
    }
}

bool block_has_clusters(const Block *block)
{
    const Axis *axis = &block->axes[REPLAY_OPTION(cluster)];
    for (size_t i = 0; i < axis->count; i++)
        if (!axis->values[i])
            return false;
    return axis->count;
}

static bool share_a_value(const Axis *a, const Axis *b)
{
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            if (a->values[i] == b->values[j])
                return true;
    return false;
}

bool blocks_are_apart(const Block *a, const Block *b)
{
    for (size_t i = 0; i < REPLAY_OPTION_COUNT; i++)
        if (i != REPLAY_OPTION(nodes) && i != REPLAY_OPTION(share) && i != REPLAY_OPTION(seed) &&
            !share_a_value(&a->axes[i], &b->axes[i]))
            return true;
    return false;
}

bool block_add_json(cJSON *object, const Block *block)
{
    for (const Axis *axis = block->axes; axis < block->axes + REPLAY_OPTION_COUNT; axis++)
        if (axis->count && !json_put(object, option_key(axis->option->name).text, axis_json(axis)))
            return false;
    return object;
}
