#include "base/options/yaml_options.h"

#include <string.h>

static int set_scalar(const Option *option, void *settings, const Node *node, const char *file,
                      Error *error)
{
    OptionKey key = option_key(option->name);
    if (node->kind != NODE_SCALAR)
        return FAIL_AT(error, file, node->line, "%s has a %s here; expected a single value",
                       key.text, node->kind == NODE_LIST ? "list" : "map");
    if (option_set(option, settings, node->text, key.text, error) == 0)
        return 0;
    if (strstr(node->text, NO_BREAK_SPACE))
        error_append(error, "; the value has " NO_BREAK_SPACE_ADVICE);
    return FAIL_HERE(error, file, node->line);
}

int option_set_from_node(const Option *option, void *settings, const Node *node, const char *file,
                         Error *error)
{
    if (option->kind != OPTION_LIST || node->kind != NODE_LIST)
        return set_scalar(option, settings, node, file, error);
    for (const Node *item = node->first; item; item = item->next)
        if (set_scalar(option, settings, item, file, error) < 0)
            return -1;
    return 0;
}

static bool is_listed(Suggestion *name, const char *const *keys)
{
    for (; keys && *keys; keys++) {
        if (strcmp(name->typed.at, *keys) == 0)
            return true;
        suggestion_consider(name, *keys);
    }
    return false;
}

static int set_members(const Option *options, void *settings, const char *const *others,
                       const Node *map, const char *file, Error *error)
{
    for (const Node *value = map->first; value; value = value->next) {
        Suggestion name = {.typed = span_of(value->key->text)};
        if (is_listed(&name, others))
            continue;
        const Option *option = option_find(options, &name);
        if (!option)
            return fail_unknown_key(value->key, &name, file, error);
        if (option_set_from_node(option, settings, value, file, error) < 0)
            return -1;
    }
    return 0;
}

int options_set_from_map(const Option *options, void *settings, const Node *map, const char *file,
                         Error *error)
{
    return set_members(options, settings, NULL, map, file, error);
}

int options_set_from_section(const Option *options, void *settings, const char *const *others,
                             const Node *map, const char *what, const char *file, Error *error)
{
    if (map->kind != NODE_MAP)
        return FAIL_AT(error, file, map->line, "expected %s", what);
    return set_members(options, settings, others, map, file, error);
}

int yaml_check_version(const Node *root, int64_t version, const char *file, Error *error)
{
    static const Option option = {"format-version", OPTION_INTEGER, .least = 1, .most = 1e9};
    const Node *node = root->kind == NODE_MAP ? node_member(root, "format_version") : NULL;
    int64_t stated = version;
    if (node && set_scalar(&option, &stated, node, file, error) < 0)
        return -1;
    if (node && stated > version)
        return FAIL_AT(
            error, file, node->line,
            "format_version %lld is newer than the %lld that this fragsim reads; upgrade it",
            (long long)stated, (long long)version);
    return 0;
}

int fail_unknown_key(const Node *key, const Suggestion *suggestion, const char *file, Error *error)
{
    return FAIL_AT(error, file, key->line, "unknown key '%s'; did you mean '%s'?",
                   span_excerpt(span_of(key->text)).text, option_key(suggestion->nearest).text);
}
