/* A YAML file as a tree that knows its line numbers. Every scalar is text. */
#ifndef FRAGSIM_BASE_IO_YAML_TREE_H
#define FRAGSIM_BASE_IO_YAML_TREE_H

#include "base/io/input.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    size_t line;
    const char *text;  /* of a scalar */
    const Node *key;   /* the scalar that names it, in a map */
    const Node *first; /* child of a list or a map */
    const Node *next;  /* sibling */
    size_t count;      /* of children */
};

typedef struct YamlTree YamlTree;

/* Refuses more than 1 MiB with aliases expanded, more than 64 levels, and repeated keys. */
YamlTree *yaml_tree_read(const char *path, Digest *digest, Error *error);
/* The same from text in memory, which errors call `name`. */
YamlTree *yaml_tree_parse(const char *name, Span text, Error *error);
void yaml_tree_destroy(YamlTree *tree);
const Node *yaml_tree_root(const YamlTree *tree);

/* Text copied from a web page or a word processor may have these for spaces. */
#define NO_BREAK_SPACE "\xC2\xA0"
#define NO_BREAK_SPACE_ADVICE "a non-breaking space (U+00A0); retype it as a plain space"

/* A map's value, or NULL. */
const Node *node_member(const Node *map, const char *key);

#endif
