/* File names. */
#ifndef FRAGSIM_BASE_OS_PATH_H
#define FRAGSIM_BASE_OS_PATH_H

#include <limits.h>

#include "base/error.h"
#include "base/span.h"
#include "base/words.h"

typedef struct {
    char text[PATH_MAX];
} Path;

int path_format(Path *path, Error *error, const char *format, ...) PRINTF_LIKE(3, 4);
/* `name` as seen from the folder that holds `file`. */
int path_beside(Path *path, const char *file, const char *name, Error *error);
/* What follows the last slash. */
const char *path_base(const char *path);
/* The base without `.gz` and one more extension; "stdin" for "-". */
Span path_stem(const char *path);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
/* True if the path leads to the same regular file as one of the others. */
bool path_is_among(const char *path, const char *const *others, size_t count);
/* True if both can be read, and hold the same bytes. */
bool path_same_content(const char *a, const char *b);
/* Adds a path, or if it is a folder, those of the files right in it that `keeps` likes, by name. */
int path_list_files(const char *path, bool (*keeps)(const char *name), Words *paths, Error *error);
/* Creates a folder and its missing parents. */
int path_make_folders(const char *path, Error *error);
/* Removes a file, or a folder and the files right in it. Links are not followed. */
void path_remove(const char *path);

#endif
