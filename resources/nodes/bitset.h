/* A set of numbers below a size. A second level has a bit for each word that is not empty, so that
 * a search passes over 4,096 numbers at a time. */
#ifndef FRAGSIM_RESOURCES_NODES_BITSET_H
#define FRAGSIM_RESOURCES_NODES_BITSET_H

#include "base/types.h"

typedef struct {
    uint64_t *words, *summary;
    int32_t size;
} BitSet;

/* Empty. False when memory ran out; call bitset_free either way. */
bool bitset_init(BitSet *set, int32_t size);
void bitset_free(BitSet *set);

/* The numbers from `first` to `end` - 1, of which there is at least one. */
void bitset_add(BitSet *set, int32_t first, int32_t end);
void bitset_remove(BitSet *set, int32_t first, int32_t end);

static inline bool bitset_has(const BitSet *set, int32_t number)
{
    return set->words[number / 64] >> number % 64 & 1;
}

/* The first member from a number on, or the size. */
int32_t bitset_next(const BitSet *set, int32_t from);
/* The last member up to a number, or -1. */
int32_t bitset_previous(const BitSet *set, int32_t to);
/* The first number from a member on that is none, or `end` if that comes first. */
int32_t bitset_run_end(const BitSet *set, int32_t member, int32_t end);

#endif
