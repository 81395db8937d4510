/* Options set from a YAML file. Errors give the file and line. */
#ifndef FRAGSIM_BASE_OPTIONS_YAML_OPTIONS_H
#define FRAGSIM_BASE_OPTIONS_YAML_OPTIONS_H

#include "base/io/yaml_tree.h"
#include "base/options/option.h"

/* From a scalar, or for an option that may be repeated also from a list. The settings may borrow
 * text from the tree. */
int option_set_from_node(const Option *option, void *settings, const Node *node, const char *file,
                         Error *error);
/* Each key of the map must name one of the options. */
int options_set_from_map(const Option *options, void *settings, const Node *map, const char *file,
                         Error *error);
/* The same, but it passes over the keys in `others`, up to a NULL, which the caller reads. It
 * refuses what is not a map, which it calls `what`. */
int options_set_from_section(const Option *options, void *settings, const char *const *others,
                             const Node *map, const char *what, const char *file, Error *error);
/* Refuses a file whose optional `format_version` is above the one given. */
int yaml_check_version(const Node *root, int64_t version, const char *file, Error *error);
/* Refuses a key, and offers the nearest one that the suggestion has seen. */
int fail_unknown_key(const Node *key, const Suggestion *suggestion, const char *file, Error *error);

#endif
