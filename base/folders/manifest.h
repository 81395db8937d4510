/* manifest.json: what made a result folder, and from what. */
#ifndef FRAGSIM_BASE_FOLDERS_MANIFEST_H
#define FRAGSIM_BASE_FOLDERS_MANIFEST_H

#include "base/io/input.h"
#include "base/io/json.h"
#include "base/options/option.h"

enum { RESULT_FORMAT_VERSION = 1 };

#define MANIFEST_FILE "manifest.json"

/* A manifest with empty `options` and `inputs`; NULL when memory ran out. */
cJSON *manifest_create(const char *command, Span title);
cJSON *manifest_options(const cJSON *manifest);
/* The role says what the file is, such as "workload". False when memory ran out. */
bool manifest_add_input(cJSON *manifest, const char *role, const char *path, Digest digest);

/* Lists those of its options that are at their defaults, alone or as a list of one. An earlier
 * release's manifest, which lacks them, then counts as the same study. False when memory ran out.
 */
bool manifest_note_defaults(cJSON *manifest, const Option *options);

/* Notes a written file's count of lines, by which a cut shows. False when memory ran out. */
bool manifest_note_lines(cJSON *manifest, const char *name, size_t lines);

/* Reads a folder's manifest, and refuses one of a newer format. */
cJSON *manifest_read(const char *folder, Error *error);
/* True if it names this among the files written. */
bool manifest_lists(const cJSON *manifest, const char *name);
/* What makes two manifests different studies, for a message; NULL if nothing does. The string
 * lasts as long as they do. */
const char *manifest_difference(const cJSON *a, const cJSON *b);

/* A checksum of all in which manifests can differ. */
uint32_t manifest_fingerprint(const cJSON *manifest);

#endif
