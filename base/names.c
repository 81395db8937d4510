#include "base/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void names_free(Names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->spellings[i]);
    free(names->spellings);
    free(names->slots);
    *names = (Names){0};
}

/* Nearly every name is spelt as it was before, and so short that a call would cost more than this.
 */
static bool is_same(const Names *names, Span name, const char *spelling)
{
    size_t equal = 0;
    while (equal < name.size && spelling[equal] && name.at[equal] == spelling[equal])
        equal++;
    return (equal == name.size && !spelling[equal]) ||
           (!names->tells_case_apart && span_is(name, spelling));
}

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_for(const Names *names, Span name)
{
    size_t hash = 14695981039346656037U; /* FNV-1a, blind to the bit that sets letter case */
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (unsigned char)(name.at[i] | 0x20)) * 1099511628211U;
    for (hash ^= hash >> 32;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (!*slot || is_same(names, name, names->spellings[*slot - 1]))
            return slot;
    }
}

uint32_t names_find(const Names *names, Span name)
{
    return names->count ? *slot_for(names, name) - 1 : NAME_NONE;
}

static bool grow_slots(Names *names)
{
    size_t slot_count = MAX(names->slot_count * 2, 16);
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (uint32_t i = 0; i < names->count; i++)
        *slot_for(names, span_of(names->spellings[i])) = i + 1;
    return true;
}

uint32_t names_add(Names *names, Span name)
{
    uint32_t known = names_find(names, name);
    if (known != NAME_NONE)
        return known;
    if ((names->count * 2 >= names->slot_count && !grow_slots(names)) ||
        !ARRAY_RESERVE(names->spellings, names->capacity, names->count + 1))
        return NAME_NONE;
    char *spelling = strndup(name.at, name.size);
    if (!spelling)
        return NAME_NONE;
    names->spellings[names->count++] = spelling;
    *slot_for(names, name) = (uint32_t)names->count;
    return (uint32_t)names->count - 1;
}

/* The hash ignores case, so a search that ignores it too finds the same one for both of a pair. */
bool names_need_case(const Names *names)
{
    Names in_any_case = *names;
    in_any_case.tells_case_apart = false;
    for (uint32_t i = 0; i < names->count; i++)
        if (names_find(&in_any_case, span_of(names->spellings[i])) != i)
            return true;
    return false;
}
