/* Puts the cluster file's maps into a cluster. A what-if is a small such file, laid over a cluster
 * that is already there, so the same code serves both. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_FILE_EDITOR_H
#define FRAGSIM_RESOURCES_CLUSTER_FILE_EDITOR_H

#include "resources/cluster/file/keys.h"

typedef struct {
    Cluster *cluster;
    const char *file; /* for messages */
    bool may_change;  /* an item whose name is there already */
    bool may_add;     /* an item whose name is not */
    Error *error;
} Editor;

#define FAIL_AT_NODE(editor, node, ...) \
    FAIL_AT((editor)->error, (editor)->file, (node)->line, __VA_ARGS__)
#define FAIL_HERE_AT_NODE(editor, node) FAIL_HERE((editor)->error, (editor)->file, (node)->line)

/* The keys that a map may have. */
typedef struct {
    const char *what; /* for one that is no map */
    const Option *options;
    void *values;
    const char *const *others; /* which the caller reads, up to a NULL; or NULL */
    Limits *limits;            /* or NULL */
} Section;

/* `map` may be NULL. */
int edit_section(const Editor *editor, const Node *map, Section section);
/* Sets a value from one of the map's `others`, if it is there. */
int edit_other(const Editor *editor, const Node *map, Option option, void *value);

/* Calls `edit` for each item, if `list` is not NULL. A single item need not be in a list. */
int edit_each(const Editor *editor, const Node *list, size_t most,
              int (*edit)(const Editor *, const Node *));

/* The name in a map, which must have one. */
int edit_name(const Editor *editor, const Node *map, const char *what, Span *name);
/* Refuses a name that is not among these, and lists them. */
int fail_unknown_name(const Editor *editor, const Node *node, const char *what, Span name,
                      const Names *names);
/* 1 if the map names an item that is there to be changed, 0 if one is to be added, or -1. */
int edit_find(const Editor *editor, const Node *map, const char *what, const Names *names,
              Span *name, uint32_t *index);

int edit_group(const Editor *editor, const Node *map);
int edit_licence(const Editor *editor, const Node *map);
int edit_qos(const Editor *editor, const Node *map);
int edit_partition(const Editor *editor, const Node *map);
int edit_account(const Editor *editor, const Node *map);
/* After a list's items: sets `chosen` to the one that is marked as the default, if any is. */
int edit_defaults(const Editor *editor, const Node *list, const Names *names, uint32_t *chosen);
int edit_cluster(const Editor *editor, const Node *root);

#endif
