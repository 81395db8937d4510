#include "base/interner.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { FIRST_SLOTS = 16 };

void interner_free(Interner *interner)
{
    free(interner->keys);
    free(interner->slots);
    *interner = (Interner){.key_size = interner->key_size};
}

/* Where the key's number is, or would go. */
static uint32_t *slot_for(const Interner *interner, const char *key)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < interner->key_size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, key + at, sizeof word);
        hash = (hash + word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &interner->slots[at & (interner->slot_count - 1)];
        if (!*slot || memcmp(interner_key(interner, *slot - 1), key, interner->key_size) == 0)
            return slot;
    }
}

static bool double_slots(Interner *interner)
{
    size_t count = MAX(2 * interner->slot_count, FIRST_SLOTS);
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
    for (uint32_t i = 0; i < interner->count; i++)
        *slot_for(interner, interner_key(interner, i)) = i + 1;
    return true;
}

uint32_t interner_add(Interner *interner, const void *key)
{
    if (2 * interner->count >= interner->slot_count && !double_slots(interner))
        return INTERNER_FAILED;
    uint32_t *slot = slot_for(interner, key);
    if (*slot)
        return *slot - 1;
    if (interner->count == interner->capacity &&
        !array_reserve(&interner->keys, &interner->capacity, interner->count + 1,
                       interner->key_size))
        return INTERNER_FAILED;
    memcpy(interner->keys + interner->count * interner->key_size, key, interner->key_size);
    *slot = (uint32_t)++interner->count;
    return *slot - 1;
}
