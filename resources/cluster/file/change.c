/* A what-if's PATH=VALUE. It is turned into the piece of a cluster file that says the same, so
 * `nodes.a.cpu.cores=8` becomes {nodes: {name: a, cpu: {cores: 8}}}. */
#include <string.h>

#include "resources/cluster/file/editor.h"

enum { MOST_STEPS = 8, MOST_NODES = 5 * MOST_STEPS };

typedef struct {
    Words steps;
    Node nodes[MOST_NODES];
    size_t node_count;
    const Node *value;
    bool ends_at_item; /* then its value is a whole item, which need not be there yet */
} Piece;

static Node *add_node(Piece *piece, Node node)
{
    piece->nodes[piece->node_count] = node;
    return &piece->nodes[piece->node_count++];
}

static Node *add_member(Piece *piece, const char *key, Node value, const Node *next)
{
    value.key = add_node(piece, (Node){.text = key});
    value.next = next;
    return add_node(piece, value);
}

static Node map_of(const Node *first)
{
    return (Node){NODE_MAP, .text = "", .first = first, .count = 1};
}

/* Whether the next step is the name of an item. A partition's `nodes` and `qos` are plain values.
 */
static bool opens_list(const Words *steps, size_t step)
{
    static const char *const lists[] = {"nodes", "resources", "partitions", "qos", "accounts"};
    for (size_t i = 0; step == 0 && i < COUNT_OF(lists); i++)
        if (strcmp(steps->items[0], lists[i]) == 0)
            return true;
    return step == 2 && strcmp(steps->items[0], "accounts") == 0 &&
           strcmp(steps->items[2], "users") == 0;
}

/* The value of what the steps before `step` lead to. */
static Node build(Piece *piece, size_t step)
{
    const Words *steps = &piece->steps;
    if (step == steps->count)
        return *piece->value;
    if (!step || !opens_list(steps, step - 1))
        return map_of(add_member(piece, steps->items[step], build(piece, step + 1), NULL));
    piece->ends_at_item = step + 1 == steps->count;
    Node rest = build(piece, step + 1);
    if (rest.kind != NODE_MAP)
        return rest;
    return map_of(add_member(piece, "name", (Node){.text = steps->items[step]}, rest.first));
}

/* A name with a dot in it goes in brackets, as in `accounts.[a.b].shares`. */
static int split_path(Words *steps, Span path, Error *error)
{
    while (path.size) {
        bool is_bracketed = span_take(&path, "[");
        Span step = span_take_until(&path, is_bracketed ? ']' : '.');
        if (is_bracketed)
            span_take(&path, ".");
        words_format(steps, "%.*s", (int)step.size, step.at);
    }
    if (steps->count > MOST_STEPS)
        return FAIL(error, "no value of a cluster has so long a path");
    return words_check(steps, error);
}

static int apply(Editor *editor, Piece *piece)
{
    Node root = build(piece, 0);
    editor->may_add = piece->ends_at_item;
    if (opens_list(&piece->steps, piece->steps.count - 1) ||
        (piece->ends_at_item && piece->value->kind != NODE_MAP))
        return FAIL_AT(editor->error, editor->file, 0,
                       "the path must go on to a name and one of its keys, as in nodes.a.count=22");
    if (piece->steps.count > 1 && strcmp(piece->steps.items[piece->steps.count - 1], "name") == 0)
        return FAIL_AT(editor->error, editor->file, 0, "a name cannot be changed");
    return edit_cluster(editor, &root);
}

static int make_change(Cluster *cluster, Span change, Error *error)
{
    Piece piece = {.node_count = 0};
    Words texts = {0}; /* what messages call it, and its value */
    Span value = change;
    Span path = span_take_until(&value, '=');
    if (!path.size || !value.size)
        return FAIL(error, "set has '%s'; expected PATH=VALUE, such as nodes.a.count=22",
                    span_excerpt(change).text);
    words_format(&texts, "set %s", span_excerpt(change).text);
    words_format(&texts, "%.*s", (int)value.size, value.at);
    bool is_nested = *value.at == '[' || *value.at == '{';
    YamlTree *tree = NULL;
    int status = -1;
    if (words_check(&texts, error) == 0 && split_path(&piece.steps, path, error) == 0 &&
        (!is_nested || (tree = yaml_tree_parse(texts.items[0], value, error)))) {
        Node scalar = {.text = texts.items[1]};
        piece.value = tree ? yaml_tree_root(tree) : &scalar;
        status = apply(&(Editor){cluster, texts.items[0], true, false, error}, &piece);
    }
    yaml_tree_destroy(tree);
    words_free(&piece.steps);
    words_free(&texts);
    return status;
}

/* Up to a blank or a comma outside brackets and braces. */
static Span take_change(Span *changes)
{
    Span change = {changes->at, 0};
    for (int depth = 0; change.size < changes->size; change.size++) {
        char c = change.at[change.size];
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        if (depth <= 0 && (is_blank(c) || c == ',' || c == '\n'))
            break;
    }
    *changes = span_after(*changes, MIN(change.size + 1, changes->size));
    return change;
}

int cluster_change(Cluster *cluster, const char *changes, Error *error)
{
    for (Span rest = span_of(changes); rest.size;) {
        Span change = take_change(&rest);
        if (change.size && make_change(cluster, change, error) < 0)
            return -1;
    }
    return 0;
}
