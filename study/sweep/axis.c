#include "study/sweep/axis.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/options/yaml_options.h"

enum { MOST_LISTED = 4096 }; /* values in a manifest; more get a digest */

typedef struct {
    double from, to, step;
} Range;

static const Option range_options[] = {
    {"from", OPTION_REAL, offsetof(Range, from), .least = -1e15, .most = 1e15},
    {"to", OPTION_REAL, offsetof(Range, to), .least = -1e15, .most = 1e15},
    {"step", OPTION_REAL, offsetof(Range, step), .least = 1e-6, .most = 1e15},
    {0},
};

void axis_free(Axis *axis)
{
    free(axis->values);
    words_free(&axis->texts);
    *axis = (Axis){0};
}

bool axis_add(Axis *axis, const ReplaySettings *settings)
{
    if (!ARRAY_RESERVE(axis->values, axis->capacity, axis->count + 1))
        return false;
    axis->values[axis->count++] = replay_setting(settings, (size_t)(axis->option - replay_options));
    return true;
}

void axis_apply(const Axis *axis, size_t index, ReplaySettings *settings)
{
    replay_setting_put(settings, (size_t)(axis->option - replay_options), axis->values[index]);
}

const char **axis_file(const Axis *axis, ReplaySettings *settings)
{
    return axis->option->kind == OPTION_TEXT
               ? (const char **)(void *)((char *)settings + axis->option->offset)
               : NULL;
}

static bool has_file(const Axis *axis, ReplaySettings *settings)
{
    const char **name = axis_file(axis, settings);
    for (size_t i = 0; name && *name && i < axis->count; i++) {
        ReplaySettings other;
        axis_apply(axis, i, &other);
        if (*axis_file(axis, &other) && strcmp(*name, *axis_file(axis, &other)) == 0)
            return true;
    }
    return false;
}

static bool leaves_bracket_open(const char *text)
{
    int open = 0;
    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open > 0;
}

static int add_scalar(Axis *axis, const Node *scalar, const char *file, Error *error)
{
    ReplaySettings settings = {0};
    bool is_added = scalar->kind == NODE_SCALAR &&
                    added_choice_set(axis->added, axis->option, &settings, scalar->text);
    if (!is_added && option_set_from_node(axis->option, &settings, scalar, file, error) < 0) {
        added_choices_append(axis->added, axis->option, error);
        if (axis->option->check_formula && scalar->kind == NODE_SCALAR && scalar->next &&
            leaves_bracket_open(scalar->text))
            error_append(error, "; between [ ] or { }, put a formula with commas in quotes");
        return -1;
    }
    return has_file(axis, &settings) || axis_add(axis, &settings) ? 0 : FAIL_MEMORY(error);
}

static int read_range(const Axis *axis, const Node *map, const char *file, Range *range,
                      Error *error)
{
    *range = (Range){.step = 1};
    if (axis->option->kind == OPTION_CHOICE || axis->option->kind == OPTION_TEXT)
        return FAIL_AT(error, file, map->line, "%s takes a name or a list of names, not a range",
                       option_key(axis->option->name).text);
    if (options_set_from_map(range_options, range, map, file, error) < 0)
        return -1;
    if (!node_member(map, "from") || !node_member(map, "to") || range->to < range->from)
        return FAIL_AT(error, file, map->line,
                       "expected a rising range such as {from: 11, to: 128, step: 1}");
    return 0;
}

static double steps_of(Range range)
{
    return floor((range.to - range.from) / range.step + 1e-9); /* 0.3 / 0.1 is below 3 */
}

static int add_step(Axis *axis, Range range, size_t step, const Node *map, const char *file,
                    Error *error)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", range.from + (double)step * range.step);
    return add_scalar(axis, &(Node){.kind = NODE_SCALAR, .line = map->line, .text = text}, file,
                      error);
}

static int add_range(Axis *axis, const Node *map, const char *file, size_t most, Error *error)
{
    Range range;
    if (read_range(axis, map, file, &range, error) < 0)
        return -1;
    double steps = steps_of(range);
    if ((double)axis->count + steps >= (double)most)
        return fail_too_many_runs(file, map->line, error);
    /* A long range that ends past the option's own limit is refused before the way there. */
    if (steps > MOST_LISTED) {
        if (add_step(axis, range, (size_t)steps, map, file, error) < 0)
            return -1;
        axis->count--;
    }
    for (size_t i = 0; i <= (size_t)steps; i++)
        if (add_step(axis, range, i, map, file, error) < 0)
            return -1;
    return 0;
}

/* Adds `start` followed by PATH=VALUE for a value, or for each of a range. */
static int add_changes(Words *texts, const char *start, const char *path, const Node *item,
                       const char *file, Error *error)
{
    const char *gap = *start ? " " : "";
    Range range;
    if (item->kind == NODE_LIST)
        return FAIL_AT(error, file, item->line,
                       "put a list that is one value in quotes, as in '[a, b]'");
    if (item->kind == NODE_SCALAR)
        words_format(texts, "%s%s%s=%s", start, gap, path, item->text);
    else if (read_range(&(Axis){.option = range_options}, item, file, &range, error) < 0)
        return -1;
    else
        for (size_t step = 0; (double)step <= fmin(steps_of(range), MOST_LISTED); step++)
            words_format(texts, "%s%s%s=%.15g", start, gap, path,
                         range.from + (double)step * range.step);
    return texts->count > MOST_LISTED
               ? FAIL_AT(error, file, item->line, "set has more than the limit of %d values",
                         MOST_LISTED)
               : words_check(texts, error);
}

/* Continues each text in turn with each value of one path. */
static int multiply(Words *texts, const Node *values, const char *file, Error *error)
{
    Words product = {0};
    bool is_list = values->kind == NODE_LIST;
    int status = 0;
    for (size_t i = 0; i < texts->count; i++)
        for (const Node *item = is_list ? values->first : values; item && status == 0;
             item = is_list ? item->next : NULL)
            status = add_changes(&product, texts->items[i], values->key->text, item, file, error);
    words_free(texts);
    *texts = product;
    return status;
}

/* {nodes.a.count: [16, 22], priority.age: 0} stands for each combination. */
static int add_combinations(Axis *axis, const Node *map, const char *file, Error *error)
{
    Words texts = {0};
    words_add(&texts, "");
    int status = words_check(&texts, error);
    for (const Node *values = map->first; values && status == 0; values = values->next)
        status = multiply(&texts, values, file, error);
    if (status == 0 && !texts.count)
        status =
            FAIL_AT(error, file, map->line, "a list under set is empty; give at least one value");
    for (size_t i = 0; i < texts.count && status == 0; i++) {
        words_add(&axis->texts, texts.items[i]);
        status = words_check(&axis->texts, error) < 0
                     ? -1
                     : add_scalar(axis,
                                  &(Node){.line = map->line,
                                          .text = axis->texts.items[axis->texts.count - 1]},
                                  file, error);
    }
    words_free(&texts);
    return status;
}

static int add_item(Axis *axis, const Node *item, const char *file, size_t most, Error *error)
{
    if (item->kind == NODE_MAP && axis->option == &replay_options[REPLAY_OPTION(set)])
        return add_combinations(axis, item, file, error);
    if (item->kind == NODE_MAP)
        return add_range(axis, item, file, most, error);
    if (axis->count == most)
        return fail_too_many_runs(file, item->line, error);
    return add_scalar(axis, item, file, error);
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Keeps the first of each value, in place. */
static bool drop_repeats(Axis *axis)
{
    size_t count = axis->count;
    if (count < 2)
        return true;
    uint64_t *sorted = malloc(count * sizeof *sorted);
    bool *seen = calloc(count, sizeof *seen);
    if (sorted && seen) {
        memcpy(sorted, axis->values, count * sizeof *sorted);
        qsort(sorted, count, sizeof *sorted, by_value);
        axis->count = 0;
        for (size_t i = 0; i < count; i++) {
            /* Equal keys take the same path, and so find the same one of their equals. */
            const uint64_t *found =
                bsearch(&axis->values[i], sorted, count, sizeof *sorted, by_value);
            if (!seen[found - sorted])
                axis->values[axis->count++] = *found;
            seen[found - sorted] = true;
        }
    }
    bool done = sorted && seen;
    free(sorted);
    free(seen);
    return done;
}

int axis_read(Axis *axis, const Node *node, const char *file, size_t most, Error *error)
{
    if (node->kind != NODE_LIST)
        return add_item(axis, node, file, most, error);
    for (const Node *item = node->first; item; item = item->next)
        if (add_item(axis, item, file, most, error) < 0)
            return -1;
    if (!axis->count)
        return FAIL_AT(error, file, node->line, "the list for %s is empty; give at least one value",
                       option_key(axis->option->name).text);
    return drop_repeats(axis) ? 0 : FAIL_MEMORY(error);
}

bool axis_share_formulas(Axis *axis, Names *formulas)
{
    if (!axis->option->check_formula)
        return true;
    formulas->tells_case_apart = true;
    for (size_t i = 0; i < axis->count; i++) {
        ReplaySettings settings;
        axis_apply(axis, i, &settings);
        const char *text = option_formula_in(axis->option, &settings);
        if (!text)
            continue;
        uint32_t at = names_add(formulas, span_of(text));
        if (at == NAME_NONE)
            return false;
        text = formulas->spellings[at];
        axis->values[i] = axis->option->kind == OPTION_TEXT
                              ? (uintptr_t)text
                              : (uint64_t)option_choice_of_formula(text);
    }
    return drop_repeats(axis);
}

size_t axis_count(const Option *option, const Node *node)
{
    Axis axis = {.option = option};
    Error unused;
    bool is_list = node->kind == NODE_LIST;
    double count = 0;
    for (const Node *item = is_list ? node->first : node; item;
         item = is_list ? item->next : NULL) {
        Range range;
        count++;
        if (item->kind == NODE_MAP && read_range(&axis, item, "", &range, &unused) == 0)
            count += steps_of(range);
    }
    if (count <= MOST_LISTED)
        count = axis_read(&axis, node, "", RUN_LIMIT, &unused) < 0 ? 1 : (double)axis.count;
    axis_free(&axis);
    return (size_t)fmin(count, RUN_LIMIT + 1);
}

int fail_too_many_runs(const char *file, size_t line, Error *error)
{
    return FAIL_AT(error, file, line, "the sweep has more than the limit of 100 million runs");
}

cJSON *axis_json(const Axis *axis)
{
    if (axis->count > MOST_LISTED && axis->option->kind != OPTION_TEXT &&
        !axis->option->check_formula) {
        Text digest = {0};
        text_format(
            &digest, "%zu values, crc32:%08lx", axis->count,
            crc32(0, (const Bytef *)axis->values, (uInt)(axis->count * sizeof *axis->values)));
        return json_from_text(&digest, false);
    }
    cJSON *values = cJSON_CreateArray();
    bool whole = true;
    for (size_t i = 0; whole && i < axis->count; i++) {
        ReplaySettings settings;
        axis_apply(axis, i, &settings);
        whole = json_put(values, NULL, option_json(axis->option, &settings));
    }
    return json_if_whole(values, whole);
}
