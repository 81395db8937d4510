#include "resources/cluster/file/editor.h"

#include <string.h>

#include "base/options/yaml_options.h"

enum { MOST_NAMES_LISTED = 12 };

static bool is_among(Suggestion *name, const char *const *keys)
{
    for (; keys && *keys; keys++) {
        if (strcmp(name->typed.at, *keys) == 0)
            return true;
        suggestion_consider(name, *keys);
    }
    return false;
}

/* NO_LIMIT and TIME_NEVER are the same number. */
static int edit_limit(const Editor *editor, const Option *option, Limits *limits, const Node *value)
{
    Span text = span_of(value->text);
    if (!span_is(text, "none") && !span_is(text, "unlimited"))
        return option_set_from_node(option, limits, value, editor->file, editor->error);
    memcpy((char *)limits + option->offset, &(int64_t){NO_LIMIT}, sizeof(int64_t));
    return 0;
}

static int edit_key(const Editor *editor, const Node *value, const Section *section)
{
    Suggestion name = {.typed = span_of(value->key->text)};
    if (is_among(&name, section->others))
        return 0;
    const Option *option = option_find(section->options, &name);
    if (option)
        return option_set_from_node(option, section->values, value, editor->file, editor->error);
    if (section->limits && (option = option_find(limit_keys, &name)))
        return edit_limit(editor, option, section->limits, value);
    return fail_unknown_key(value->key, &name, editor->file, editor->error);
}

int edit_section(const Editor *editor, const Node *map, Section section)
{
    if (map && map->kind != NODE_MAP)
        return FAIL_AT_NODE(editor, map, "expected %s", section.what);
    for (const Node *value = map ? map->first : NULL; value; value = value->next)
        if (edit_key(editor, value, &section) < 0)
            return -1;
    return 0;
}

int edit_other(const Editor *editor, const Node *map, Option option, void *value)
{
    const Node *node = node_member(map, option_key(option.name).text);
    option.operand = "a name";
    return node ? option_set_from_node(&option, value, node, editor->file, editor->error) : 0;
}

int edit_each(const Editor *editor, const Node *list, size_t most,
              int (*edit)(const Editor *, const Node *))
{
    if (!list || (list->kind == NODE_SCALAR && !*list->text))
        return 0;
    if (list->kind != NODE_LIST)
        return edit(editor, list);
    if (list->count > most)
        return FAIL_AT_NODE(editor, list, "%s has more than the limit of %zu items",
                            list->key->text, most);
    for (const Node *item = list->first; item; item = item->next)
        if (edit(editor, item) < 0)
            return -1;
    return 0;
}

int edit_name(const Editor *editor, const Node *map, const char *what, Span *name)
{
    const char *text = NULL;
    if (map->kind != NODE_MAP)
        return FAIL_AT_NODE(editor, map, "expected a %s such as {name: %s, ...}", what,
                            *map->text ? span_excerpt(span_of(map->text)).text : "a");
    if (edit_other(editor, map, (Option){"name", .kind = OPTION_TEXT}, &text) < 0)
        return -1;
    if (!text)
        return FAIL_AT_NODE(editor, map, "the %s lacks its name", what);
    *name = span_trim(span_of(text));
    return 0;
}

int fail_unknown_name(const Editor *editor, const Node *node, const char *what, Span name,
                      const Names *names)
{
    Suggestion nearest = {.typed = name};
    error_write(editor->error, "the cluster has no %s '%s'", what, span_excerpt(name).text);
    for (size_t i = 0; i < names->count; i++) {
        suggestion_consider(&nearest, names->spellings[i]);
        if (names->count <= MOST_NAMES_LISTED)
            error_append(editor->error, "%s%s", i ? ", " : "; it has ",
                         span_excerpt(span_of(names->spellings[i])).text);
    }
    if (names->count > MOST_NAMES_LISTED && nearest.nearest)
        error_append(editor->error, "; did you mean '%s'?",
                     span_excerpt(span_of(nearest.nearest)).text);
    return FAIL_HERE_AT_NODE(editor, node);
}

int edit_find(const Editor *editor, const Node *map, const char *what, const Names *names,
              Span *name, uint32_t *index)
{
    if (edit_name(editor, map, what, name) < 0)
        return -1;
    *index = editor->may_change ? names_find(names, *name) : NAME_NONE;
    if (*index != NAME_NONE)
        return 1;
    *index = (uint32_t)names->count;
    return editor->may_add ? 0 : fail_unknown_name(editor, map, what, *name, names);
}
