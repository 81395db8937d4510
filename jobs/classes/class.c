#include "jobs/classes/class.h"

#include <string.h>

#include "base/options/yaml_options.h"
#include "jobs/classes/macros.h"

static const Node *member(const Node *map, const char *name)
{
    const Node *node = node_member(map, option_key(name).text);
    return node ? node : node_member(map, name);
}

const Node *class_own_member(const JobClass *class, const char *key)
{
    return member(class->node, key);
}

const Node *class_member(const ClassFile *file, const JobClass *class, const char *key)
{
    const Node *own = class_own_member(class, key);
    /* At the top, that key says what the resources are. */
    return own || strcmp(key, "resources") == 0 ? own : member(yaml_tree_root(file->tree), key);
}

size_t class_line(const ClassFile *file, const JobClass *class, const char *key)
{
    const Node *node = class_member(file, class, key);
    return (node ? node : class->node)->key->line;
}

int check_plain_word(const char *what, const char *word, Error *error)
{
    if (!word || (is_plain(word) && *word != '-'))
        return 0;
    return FAIL(error, "%s is '%s'; expected letters, digits and _-+.,:@", what,
                span_excerpt(span_of(word)).text);
}
