#include "base/io/yaml_tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { SIZE_LIMIT = 1 << 20, DEPTH_LIMIT = 64, KEY_LIMIT = 1024, ANCHOR_LIMIT = 1024 };

/* A node with what only the reader needs. An alias is a copy that shares its anchor's children. */
typedef struct Stored Stored;
struct Stored {
    Node node;
    size_t expanded_size, height;
    Stored *older;
    char text[];
};

struct YamlTree {
    Stored *root, *newest;
};

typedef struct {
    char *name;
    const Stored *node;
} Anchor;

typedef struct {
    YamlTree *tree;
    const char *file;
    Span text;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t expanded_size;
    Anchor anchors[ANCHOR_LIMIT];
    size_t anchor_count;
    Error *error;
} Reader;

#define FAIL_AT_EVENT(reader, ...) \
    FAIL_AT((reader)->error, (reader)->file, (reader)->event.start_mark.line + 1, __VA_ARGS__)

/* It counts from 0, as libyaml's marks do. */
static Span line_at(Span text, size_t number)
{
    for (; number && text.size; number--)
        span_take_until(&text, '\n');
    return span_take_until(&text, '\n');
}

/* YAML allows tabs between words, but not in the indentation or after a list's dash. */
static bool is_indented_with_tab(Span line)
{
    while (span_take(&line, " ") || span_take(&line, "-"))
        continue;
    return span_take(&line, "\t");
}

/* What a paste brings along. The blanks cannot be seen in an editor, and libyaml's words name none
 * of these. */
static int refuse_pasted(const Reader *reader, size_t number)
{
    Span line = line_at(reader->text, number);
    if (is_indented_with_tab(line))
        return FAIL_AT(reader->error, reader->file, number + 1,
                       "the line is indented with a tab, which YAML forbids; use spaces");
    if (span_take(&line, "```"))
        return FAIL_AT(reader->error, reader->file, number + 1,
                       "the line is Markdown's code fence, not YAML; remove it");
    line = span_take_until(&line, '#');
    if (memmem(line.at, line.size, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)))
        return FAIL_AT(reader->error, reader->file, number + 1,
                       "the line has " NO_BREAK_SPACE_ADVICE);
    return 0;
}

/* To YAML it is a letter. Inside a name or a command it may be meant so, but not where it stands
 * for the indentation, or for the space after a key's colon or a list's dash. */
static int check_plain_scalar(const Reader *reader)
{
    const yaml_event_t *event = &reader->event;
    if (event->type != YAML_SCALAR_EVENT || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return 0;
    const char *text = (const char *)event->data.scalar.value;
    const char *found = strstr(text, NO_BREAK_SPACE);
    if (!found ||
        (found > text && (!strchr(":-", found[-1]) || strcspn(text, " ") < (size_t)(found - text))))
        return 0;
    return FAIL_AT_EVENT(reader, "the line has " NO_BREAK_SPACE_ADVICE);
}

static int advance(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return check_plain_scalar(reader);
    if (!parser->problem)
        return FAIL_MEMORY(reader->error);
    if (parser->error != YAML_READER_ERROR &&
        (refuse_pasted(reader, parser->problem_mark.line) < 0 ||
         refuse_pasted(reader, parser->context ? parser->context_mark.line
                                               : MAX(parser->problem_mark.line, 1) - 1) < 0))
        return -1;
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) /* which gives an offset and no mark */
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += parser->input.string.start[i] == '\n';
    (void)FAIL_AT(reader->error, reader->file, line, "malformed YAML: %s", parser->problem);
    if (parser->context)
        error_append(reader->error, " (%s at line %zu)", parser->context,
                     parser->context_mark.line + 1);
    return -1;
}

static int store(Reader *reader, NodeKind kind, Span text, Stored **result)
{
    Stored *stored = calloc(1, sizeof *stored + text.size + 1);
    if (!stored)
        return FAIL_MEMORY(reader->error);
    memcpy(stored->text, text.at, text.size);
    stored->node =
        (Node){.kind = kind, .line = reader->event.start_mark.line + 1, .text = stored->text};
    stored->older = reader->tree->newest;
    reader->tree->newest = *result = stored;
    reader->expanded_size += text.size + 1;
    return 0;
}

static int read_alias(Reader *reader, Stored **result)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    size_t i = reader->anchor_count;
    while (i && strcmp(reader->anchors[i - 1].name, name) != 0)
        i--;
    const Stored *anchored = i ? reader->anchors[i - 1].node : NULL;
    if (!anchored)
        return FAIL_AT_EVENT(reader, "the alias *%s has no finished anchor before it", name);
    if (store(reader, NODE_SCALAR, span_of(""), result) < 0)
        return -1;
    (*result)->node = anchored->node;
    (*result)->node.key = (*result)->node.next = NULL;
    (*result)->height = anchored->height;
    reader->expanded_size += anchored->expanded_size;
    return 0;
}

static int read_node(Reader *reader, size_t depth, Stored **result);

static int read_key(Reader *reader, const Node *map, size_t depth, Stored **key)
{
    if (read_node(reader, depth, key) < 0)
        return -1;
    const Node *name = &(*key)->node;
    if (name->kind != NODE_SCALAR)
        return FAIL_AT_EVENT(reader, "a key must be a plain word");
    if (strlen(name->text) >= 2 && strcmp(strchr(name->text, '\0') - 2, NO_BREAK_SPACE) == 0)
        return FAIL_AT_EVENT(reader, "the key ends with " NO_BREAK_SPACE_ADVICE);
    if (map->count == KEY_LIMIT)
        return FAIL_AT_EVENT(reader, "a map has more than the limit of %d keys", KEY_LIMIT);
    const Node *earlier = node_member(map, name->text);
    if (earlier)
        return FAIL_AT_EVENT(reader, "the key '%s' is also at line %zu; keep one",
                             span_excerpt(span_of(name->text)).text, earlier->key->line);
    return advance(reader);
}

static int read_children(Reader *reader, NodeKind kind, size_t depth, Stored **result)
{
    if (store(reader, kind, span_of(""), result) < 0)
        return -1;
    Stored *parent = *result;
    for (const Node **link = &parent->node.first; advance(reader) == 0; parent->node.count++) {
        Stored *key = NULL;
        Stored *child;
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT)
            return 0;
        if ((kind == NODE_MAP && read_key(reader, &parent->node, depth + 1, &key) < 0) ||
            read_node(reader, depth + 1, &child) < 0)
            return -1;
        child->node.key = key ? &key->node : NULL;
        parent->height = MAX(parent->height, child->height + 1);
        *link = &child->node;
        link = &child->node.next;
    }
    return -1;
}

static int read_content(Reader *reader, size_t depth, Stored **result)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, result);
    if (event->type == YAML_SCALAR_EVENT)
        return store(reader, NODE_SCALAR,
                     (Span){(const char *)event->data.scalar.value, event->data.scalar.length},
                     result);
    if (depth == DEPTH_LIMIT)
        return FAIL_AT_EVENT(reader, "nested deeper than the limit of %d levels", DEPTH_LIMIT);
    return read_children(reader, event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST,
                         depth, result);
}

/* Notes the current event's anchor, if it has one, for read_node to complete. */
static int open_anchor(Reader *reader, Anchor **anchor)
{
    const yaml_event_t *event = &reader->event;
    const yaml_char_t *name = NULL;
    if (event->type == YAML_SCALAR_EVENT)
        name = event->data.scalar.anchor;
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        name = event->data.sequence_start.anchor;
    else if (event->type == YAML_MAPPING_START_EVENT)
        name = event->data.mapping_start.anchor;
    if (!name)
        return 0;
    if (reader->anchor_count == ANCHOR_LIMIT)
        return FAIL_AT_EVENT(reader, "more than the limit of %d anchors", ANCHOR_LIMIT);
    *anchor = &reader->anchors[reader->anchor_count++];
    (*anchor)->name = strdup((const char *)name);
    return (*anchor)->name ? 0 : FAIL_MEMORY(reader->error);
}

/* Reads the node that the current event starts, and stops on its last event. */
static int read_node(Reader *reader, size_t depth, Stored **result)
{
    Anchor *anchor = NULL;
    size_t size_before = reader->expanded_size;
    if (open_anchor(reader, &anchor) < 0 || read_content(reader, depth, result) < 0)
        return -1;
    (*result)->expanded_size = reader->expanded_size - size_before;
    if (anchor)
        anchor->node = *result;
    if (depth + (*result)->height > DEPTH_LIMIT)
        return FAIL_AT_EVENT(reader, "aliases nest deeper than the limit of %d levels",
                             DEPTH_LIMIT);
    if (reader->expanded_size > SIZE_LIMIT)
        return FAIL_AT_EVENT(reader, "with aliases expanded the file passes the limit of 1 MiB");
    return 0;
}

/* Steps over a start or an end of the stream or a document, to the event after it. */
static int advance_twice(Reader *reader)
{
    return advance(reader) < 0 ? -1 : advance(reader);
}

static int read_document(Reader *reader)
{
    if (advance_twice(reader) < 0)
        return -1;
    if (reader->event.type != YAML_DOCUMENT_START_EVENT)
        return FAIL_AT(reader->error, reader->file, 1,
                       "the file is empty; expected 'key: value' lines");
    if (advance(reader) < 0 || read_node(reader, 0, &reader->tree->root) < 0 ||
        advance_twice(reader) < 0)
        return -1;
    if (reader->event.type != YAML_STREAM_END_EVENT)
        return FAIL_AT_EVENT(reader, "a second YAML document starts here; keep one in a file");
    return 0;
}

static int parse(YamlTree *tree, const char *file, Span text, Error *error)
{
    Reader reader = {.tree = tree, .file = file, .text = text, .error = error};
    if (!yaml_parser_initialize(&reader.parser))
        return FAIL_MEMORY(error);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text.at, text.size);
    int status = read_document(&reader);
    for (size_t i = 0; i < reader.anchor_count; i++)
        free(reader.anchors[i].name);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return status;
}

YamlTree *yaml_tree_parse(const char *name, Span text, Error *error)
{
    YamlTree *tree = calloc(1, sizeof *tree);
    if ((tree ? parse(tree, name, text, error) : FAIL_MEMORY(error)) == 0)
        return tree;
    yaml_tree_destroy(tree);
    return NULL;
}

YamlTree *yaml_tree_read(const char *path, Digest *digest, Error *error)
{
    Input input;
    Text text = {0};
    if (input_open(&input, path, error) < 0)
        return NULL;
    input.digest = digest;
    YamlTree *tree = NULL;
    if (input_rest(&input, &text, SIZE_LIMIT, error) == 0)
        tree = yaml_tree_parse(input.name, text_span(&text), error);
    text_free(&text);
    input_close(&input);
    return tree;
}

void yaml_tree_destroy(YamlTree *tree)
{
    while (tree && tree->newest) {
        Stored *older = tree->newest->older;
        free(tree->newest);
        tree->newest = older;
    }
    free(tree);
}

const Node *yaml_tree_root(const YamlTree *tree)
{
    return &tree->root->node;
}

const Node *node_member(const Node *map, const char *key)
{
    for (const Node *child = map->first; child; child = child->next)
        if (child->key && strcmp(child->key->text, key) == 0)
            return child;
    return NULL;
}
