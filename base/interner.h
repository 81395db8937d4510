/* Numbers keys of one size from 0, as they are first seen. */
#ifndef FRAGSIM_BASE_INTERNER_H
#define FRAGSIM_BASE_INTERNER_H

#include "base/types.h"

#define INTERNER_FAILED UINT32_MAX

/* Start from {.key_size = ...}. A key is whole 32-bit words, and has no padding. */
typedef struct {
    size_t key_size;
    char *keys;
    size_t count, capacity;
    uint32_t *slots; /* open addressing; a key's number plus 1 */
    size_t slot_count;
} Interner;

void interner_free(Interner *interner);
/* The key's number, which for a new one is the count before; or INTERNER_FAILED without memory. */
uint32_t interner_add(Interner *interner, const void *key);

/* It lasts until the next is added. */
static inline const void *interner_key(const Interner *interner, uint32_t number)
{
    return interner->keys + number * interner->key_size;
}

#endif
