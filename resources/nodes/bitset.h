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

/* Makes a number a member or not. */
static inline void bitset_put(BitSet *set, int32_t number, bool is_member)
{
    uint32_t word = (uint32_t)number / 64;
    unsigned bit = (uint32_t)number % 64;
    uint64_t *group = &set->summary[word / 64];
    uint64_t bits = (set->words[word] & ~(UINT64_C(1) << bit)) | (uint64_t)is_member << bit;
    set->words[word] = bits;
    *group = (*group & ~(UINT64_C(1) << word % 64)) | (uint64_t)(bits != 0) << word % 64;
}

/* Of a set that is not empty, and has no member below `least`. */
static inline int32_t bitset_first(const BitSet *set, int32_t least)
{
    int32_t group = least >> 12;
    while (!set->summary[group])
        group++;
    int32_t word = group * 64 + __builtin_ctzll(set->summary[group]);
    return word * 64 + __builtin_ctzll(set->words[word]);
}

/* The bits of the word of `first`, for the numbers from that up to `end`. */
static inline uint64_t bitset_word_within(const BitSet *set, int32_t first, int32_t end)
{
    uint64_t bits = set->words[first >> 6] & UINT64_MAX << (first & 63);
    return end >> 6 > first >> 6 ? bits : bits & ~(UINT64_MAX << (end & 63));
}

/* Some bits of one word, of which there is at least one. */
static inline void bitset_add_word(BitSet *set, int32_t word, uint64_t bits)
{
    set->words[word] |= bits;
    set->summary[word >> 6] |= UINT64_C(1) << (word & 63);
}

static inline void bitset_remove_word(BitSet *set, int32_t word, uint64_t bits)
{
    set->words[word] &= ~bits;
    set->summary[word >> 6] &= ~((uint64_t)!set->words[word] << (word & 63));
}

/* The first member from a number on, or the size. */
int32_t bitset_next(const BitSet *set, int32_t from);
/* The last member up to a number, or -1. */
int32_t bitset_previous(const BitSet *set, int32_t to);
/* The first number from a member on that is none, or `end` if that comes first. */
int32_t bitset_run_end(const BitSet *set, int32_t member, int32_t end);

#endif
