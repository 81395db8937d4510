/* A set of names that match in any letter case, numbered from 0 as they are added. Each keeps
 * its first spelling. Start from {0}. */
#ifndef FRAGSIM_BASE_NAMES_H
#define FRAGSIM_BASE_NAMES_H

#include "base/span.h"

#define NAME_NONE UINT32_MAX

typedef struct {
    char **spellings;
    size_t count, capacity;
    uint32_t *slots; /* open addressing; a name's number plus 1 */
    size_t slot_count;
    bool tells_case_apart; /* it holds for the names looked up while it is set */
} Names;

void names_free(Names *names);
/* The name's number, or NAME_NONE if it is not there. */
uint32_t names_find(const Names *names, Span name);
/* The name's number, or NAME_NONE when memory ran out. */
uint32_t names_add(Names *names, Span name);
/* True if two of them differ only in letter case. */
bool names_need_case(const Names *names);

#endif
