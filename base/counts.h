/* Lists of whole numbers as people type them: `0,2,4-7`. */
#ifndef FRAGSIM_BASE_COUNTS_H
#define FRAGSIM_BASE_COUNTS_H

#include "base/options/option.h"

/* Start from {0}; free `items`. */
typedef struct {
    int32_t *items;
    size_t count, capacity;
} Counts;

/* Adds the numbers, which commas or plus signs part, in their order. Errors call them `what`. */
int counts_parse(Counts *counts, const char *text, int32_t least, const char *what, Error *error);
/* The same for each text, or for `preset` if there is none; then sorts them and drops repeats. */
int counts_parse_set(Counts *counts, const StringList *texts, const char *preset, int32_t least,
                     const char *what, Error *error);

#endif
