#include "monitor/group_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/options/yaml_options.h"

#define SECONDS_VARIABLE "seconds"

enum { NAME_LIMIT = 40 };

/* In the order of their turns. */
static const char *const BUILT_IN[] = {"monitor/groups/cycles.yaml", "monitor/groups/memory.yaml",
                                       "monitor/groups/flops.yaml", "monitor/groups/software.yaml"};

typedef struct {
    CounterGroup *group;
    const char *file;
    Names *taken;
    Error *error;
} Reader;

#define FAIL_AT_NODE(reader, node, ...) \
    FAIL_AT((reader)->error, (reader)->file, (node)->line, __VA_ARGS__)

/* Requires a map with just these two keys. */
static int check_keys(Reader *reader, const Node *map, const char *first, const char *second)
{
    if (map->kind != NODE_MAP)
        return FAIL_AT_NODE(reader, map, "expected the keys '%s' and '%s' here", first, second);
    for (const Node *value = map->first; value; value = value->next) {
        const char *key = value->key->text;
        if (strcmp(key, first) == 0 || strcmp(key, second) == 0)
            continue;
        Suggestion suggestion = {.typed = span_of(key)};
        suggestion_consider(&suggestion, first);
        suggestion_consider(&suggestion, second);
        return fail_unknown_key(value->key, &suggestion, reader->file, reader->error);
    }
    if (map->count < 2)
        return FAIL_AT_NODE(reader, map, "the key '%s' is missing",
                            node_member(map, first) ? second : first);
    return 0;
}

static int check_name(Reader *reader, const Node *key, const char *what)
{
    const char *name = key->text;
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (name[size] || size > NAME_LIMIT || *name < 'a')
        return FAIL_AT_NODE(reader, key,
                            "'%s' cannot name %s: use up to %d lower-case letters, digits and "
                            "underscores, with a letter first",
                            span_excerpt(span_of(name)).text, what, NAME_LIMIT);
    return 0;
}

static int check_section(Reader *reader, const Node *section, size_t limit)
{
    if (section->kind != NODE_MAP || !section->count || section->count > limit)
        return FAIL_AT_NODE(reader, section->key, "%s must hold from 1 to %zu 'name: ...' entries",
                            section->key->text, limit);
    return 0;
}

/* Takes one text or a list of them, and gives their count. */
static int read_choices(Reader *reader, const Node *value, const Node **choices, const char *what)
{
    bool is_list = value->kind == NODE_LIST;
    size_t count = is_list ? value->count : 1;
    if (!count || count > GROUP_CHOICE_LIMIT)
        return FAIL_AT_NODE(reader, value, "a list here must have from 1 to %d items",
                            GROUP_CHOICE_LIMIT);
    const Node *item = is_list ? value->first : value;
    for (size_t i = 0; i < count; i++, item = item->next) {
        if (item->kind != NODE_SCALAR || !*item->text)
            return FAIL_AT_NODE(reader, item, "expected %s, or a list of them", what);
        choices[i] = item;
    }
    return (int)count;
}

static int read_event(Reader *reader, const Node *value)
{
    if (check_name(reader, value->key, "an event") < 0)
        return -1;
    if (strcmp(value->key->text, SECONDS_VARIABLE) == 0)
        return FAIL_AT_NODE(reader, value->key,
                            "'%s' is the length of the interval; give the event another name",
                            SECONDS_VARIABLE);
    const Node *names[GROUP_CHOICE_LIMIT];
    int count = read_choices(reader, value, names, "an event's name in libpfm4");
    GroupEvent *event = &reader->group->events[reader->group->event_count++];
    event->variable = value->key->text;
    for (int i = 0; i < count; i++) {
        if (strchr(names[i]->text, ',')) /* libpfm4 would drop the rest without a word */
            return FAIL_AT_NODE(reader, names[i], "put several names in brackets: [one, other]");
        event->names[event->name_count++] = names[i]->text;
    }
    return count < 0 ? -1 : 0;
}

static int read_formulas(Reader *reader, const Node *value, GroupMetric *metric)
{
    const CounterGroup *group = reader->group;
    const char *variables[GROUP_EVENT_LIMIT + 1];
    for (size_t i = 0; i < group->event_count; i++)
        variables[i] = group->events[i].variable;
    variables[group->event_count] = SECONDS_VARIABLE;
    const Node *texts[GROUP_CHOICE_LIMIT];
    int count = read_choices(reader, value, texts, "a formula");
    for (int i = 0; i < count; i++) {
        Formula *formula =
            formula_create(texts[i]->text, variables, group->event_count + 1, reader->error);
        if (!formula)
            return FAIL_HERE(reader->error, reader->file, texts[i]->line);
        metric->formulas[metric->formula_count++] = formula;
    }
    return count < 0 ? -1 : 0;
}

static bool is_printable_line(const Node *node)
{
    Span rest = span_of(node->text);
    while (rest.size && span_character_size(rest))
        rest = span_after(rest, span_character_size(rest));
    return node->kind == NODE_SCALAR && *node->text && !rest.size;
}

static int read_metric(Reader *reader, const Node *value)
{
    const char *name = value->key->text;
    if (check_name(reader, value->key, "a metric") < 0 ||
        check_keys(reader, value, "label", "formula") < 0)
        return -1;
    if (names_find(reader->taken, span_of(name)) != NAME_NONE)
        return FAIL_AT_NODE(reader, value->key,
                            "there is already a metric '%s'; give this one another name", name);
    if (names_add(reader->taken, span_of(name)) == NAME_NONE)
        return FAIL_MEMORY(reader->error);
    const Node *label = node_member(value, "label");
    if (!is_printable_line(label))
        return FAIL_AT_NODE(reader, label, "a label must be one line of text");
    GroupMetric *metric = &reader->group->metrics[reader->group->metric_count++];
    *metric = (GroupMetric){.name = name, .label = label->text};
    return read_formulas(reader, node_member(value, "formula"), metric);
}

static int read_group(Reader *reader)
{
    const Node *root = yaml_tree_root(reader->group->tree);
    if (check_keys(reader, root, "events", "metrics") < 0)
        return -1;
    const Node *events = node_member(root, "events");
    const Node *metrics = node_member(root, "metrics");
    if (check_section(reader, events, GROUP_EVENT_LIMIT) < 0 ||
        check_section(reader, metrics, GROUP_METRIC_LIMIT) < 0)
        return -1;
    for (const Node *event = events->first; event; event = event->next)
        if (read_event(reader, event) < 0)
            return -1;
    for (const Node *metric = metrics->first; metric; metric = metric->next)
        if (read_metric(reader, metric) < 0)
            return -1;
    return 0;
}

int counter_groups_read(CounterGroups *groups, const StringList *files, Names *taken, Error *error)
{
    size_t count = COUNT_OF(BUILT_IN) + files->count;
    *groups = (CounterGroups){.items = calloc(count, sizeof *groups->items)};
    if (!groups->items)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        bool is_built_in = i < COUNT_OF(BUILT_IN);
        const char *file = is_built_in ? BUILT_IN[i] : files->items[i - COUNT_OF(BUILT_IN)];
        CounterGroup *group = &groups->items[groups->count++];
        group->tree = is_built_in ? yaml_tree_parse(file, span_of(embedded_file(file)), error)
                                  : yaml_tree_read(file, NULL, error);
        if (!group->tree || read_group(&(Reader){group, input_name(file), taken, error}) < 0)
            return -1;
    }
    return 0;
}

void counter_groups_free(CounterGroups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        CounterGroup *group = &groups->items[i];
        for (size_t j = 0; j < group->metric_count; j++)
            for (size_t k = 0; k < group->metrics[j].formula_count; k++)
                formula_destroy(group->metrics[j].formulas[k]);
        yaml_tree_destroy(group->tree);
    }
    free(groups->items);
    *groups = (CounterGroups){0};
}
