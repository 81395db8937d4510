/* The rows of profile files, before they are averaged into curves. */
#ifndef FRAGSIM_PROFILES_ROWS_H
#define FRAGSIM_PROFILES_ROWS_H

#include "base/io/input.h"
#include "base/names.h"
#include "base/nodes.h"

/* The optional columns that tell apart runs which must not be averaged. */
enum { TAG_CLASS, TAG_PLACEMENT, TAG_LAUNCHER, TAG_COUNT };

/* Equal words, in any letter case, are the same pointer. */
typedef struct {
    const char *app;
    const char *tags[TAG_COUNT]; /* "" if absent */
    int32_t ranks, threads, cores_per_node, nodes;
    double seconds;
    const char *file;
    size_t line;
    bool builtin, emulated;
} ProfileRow;

/* Start from {0}. */
typedef struct {
    ProfileRow *rows;
    size_t count, capacity;
    Names apps, words;
} ProfileRows;

const char *profile_tag_name(size_t tag);

/* "8 ranks", or "8 ranks of 4 threads". */
Excerpt ranks_in_words(Ranks ranks);

void profile_rows_free(ProfileRows *rows);
/* Adds the rows of a built-in profile or a file. */
int profile_rows_read(ProfileRows *rows, const char *source, Digest *digest, Error *error);
/* Applies one COLUMN=VALUE. Rows that leave the column empty stay. */
int profile_rows_select(ProfileRows *rows, const char *selection, Error *error);
/* Adds a tag's distinct values among some rows to an error. */
void profile_rows_list_choices(const ProfileRow *rows, size_t count, size_t tag, Error *error);

#endif
