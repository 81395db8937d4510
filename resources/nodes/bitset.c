#include "resources/nodes/bitset.h"

#include <stdlib.h>

/* A word more than it needs, so that a search may start at the size. */
static int32_t words_for(int32_t bits)
{
    return bits / 64 + 1;
}

static uint64_t bits_from(int32_t number)
{
    return UINT64_MAX << (number & 63);
}

static uint64_t bits_up_to(int32_t number)
{
    return UINT64_MAX >> (63 - (number & 63));
}

bool bitset_init(BitSet *set, int32_t size)
{
    int32_t words = words_for(size);
    *set =
        (BitSet){calloc((size_t)words + (size_t)words_for(words), sizeof(uint64_t)), .size = size};
    set->summary = set->words ? set->words + words : NULL;
    return set->words;
}

void bitset_free(BitSet *set)
{
    free(set->words);
    *set = (BitSet){0};
}

void bitset_add(BitSet *set, int32_t first, int32_t end)
{
    uint64_t mask = bits_from(first);
    for (int32_t word = first >> 6, last = (end - 1) >> 6; word <= last; word++, mask = UINT64_MAX)
        bitset_add_word(set, word, word == last ? mask & bits_up_to(end - 1) : mask);
}

void bitset_remove(BitSet *set, int32_t first, int32_t end)
{
    uint64_t mask = bits_from(first);
    for (int32_t word = first >> 6, last = (end - 1) >> 6; word <= last; word++, mask = UINT64_MAX)
        bitset_remove_word(set, word, word == last ? mask & bits_up_to(end - 1) : mask);
}

int32_t bitset_next(const BitSet *set, int32_t from)
{
    int32_t word = from >> 6;
    uint64_t bits = set->words[word] & bits_from(from);
    if (!bits) {
        int32_t group = ++word >> 6;
        uint64_t words = set->summary[group] & bits_from(word);
        for (; !words; words = set->summary[group])
            if (++group == words_for(words_for(set->size)))
                return set->size;
        word = group * 64 + __builtin_ctzll(words);
        bits = set->words[word];
    }
    return word * 64 + __builtin_ctzll(bits);
}

int32_t bitset_previous(const BitSet *set, int32_t to)
{
    int32_t word = to >> 6;
    uint64_t bits = set->words[word] & bits_up_to(to);
    if (!bits) {
        int32_t group = word >> 6;
        uint64_t words = set->summary[group] & ~bits_from(word);
        for (; !words; words = set->summary[group])
            if (!group--)
                return -1;
        word = group * 64 + 63 - __builtin_clzll(words);
        bits = set->words[word];
    }
    return word * 64 + 63 - __builtin_clzll(bits);
}

int32_t bitset_run_end(const BitSet *set, int32_t member, int32_t end)
{
    int32_t word = member >> 6;
    uint64_t absent = ~set->words[word] & bits_from(member);
    while (!absent && (word + 1) * 64 < end)
        absent = ~set->words[++word];
    return absent ? MIN(word * 64 + __builtin_ctzll(absent), end) : end;
}
