#include "monitor/join/headcount.h"

/* It is one to one within 49 days, so that no two instants of a job add up. */
static uint32_t hash_of(int64_t milliseconds)
{
    uint32_t hash = (uint32_t)milliseconds;
    for (int round = 0; round < 2; round++)
        hash = (hash ^ hash >> 16) * UINT32_C(0x9E3779B1);
    return hash ^ hash >> 16;
}

void headcount_add(Headcount *headcount, int64_t milliseconds)
{
    uint32_t hash = hash_of(milliseconds);
    size_t place = 0; /* of the highest */
    for (size_t i = 0; i < headcount->size; i++) {
        if (headcount->hashes[i] == hash) {
            headcount->counts[i]++;
            return;
        }
        place = headcount->hashes[i] > headcount->hashes[place] ? i : place;
    }
    if (headcount->size < COUNTED_INSTANTS)
        place = headcount->size++;
    else if (hash > headcount->hashes[place])
        return;
    headcount->hashes[place] = hash;
    headcount->counts[place] = 1;
}

int64_t headcount_median(const Headcount *headcount)
{
    uint32_t median = 0;
    for (size_t i = 0; i < headcount->size; i++) {
        size_t lower = 0;
        for (size_t j = 0; j < headcount->size; j++)
            lower += headcount->counts[j] < headcount->counts[i];
        if (lower <= headcount->size / 2)
            median = MAX(median, headcount->counts[i]);
    }
    return median;
}
