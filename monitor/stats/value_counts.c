#include "monitor/stats/value_counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_BITS = 52, /* of a double's fraction */
    FIRST_COARSE_BITS = 12,
    FIRST_SLOTS = 1 << 10,
    QUEUE = 16, /* values wait this long for their slot to reach the cache */
    COUNT_BITS = 64 - SERIES_BITS
};

/* The series is above the count; 0 is an empty slot. */
typedef struct {
    double value;
    uint64_t tally;
} Bin;

struct ValueCounts {
    Bin *slots; /* open addressing; at the end, the bins in order */
    size_t slot_count, count, limit;
    int bits;
    Bin queue[QUEUE];
    size_t queued;
};

static uint64_t series_of(Bin bin)
{
    return bin.tally >> COUNT_BITS;
}

static uint64_t count_of(Bin bin)
{
    return bin.tally & ((UINT64_C(1) << COUNT_BITS) - 1);
}

static uint64_t key_of(const ValueCounts *counts, Bin bin)
{
    uint64_t key;
    memcpy(&key, &bin.value, sizeof key);
    return key >> (EXACT_BITS - counts->bits);
}

static size_t home_of(const ValueCounts *counts, Bin bin)
{
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = key_of(counts, bin) * golden;
    hash = (hash ^ hash >> 32 ^ series_of(bin)) * golden;
    return (hash >> 32) & (counts->slot_count - 1);
}

static void place(ValueCounts *counts, Bin bin)
{
    for (size_t at = home_of(counts, bin);; at = (at + 1) & (counts->slot_count - 1)) {
        Bin *slot = &counts->slots[at];
        if (!slot->tally) {
            *slot = bin;
            counts->count++;
            return;
        }
        if (series_of(*slot) == series_of(bin) && key_of(counts, *slot) == key_of(counts, bin)) {
            slot->value = MIN(slot->value, bin.value);
            slot->tally += count_of(bin);
            return;
        }
    }
}

/* Moves the bins to the front and gives the rest of the memory back. */
static void compact(ValueCounts *counts)
{
    size_t kept = 0;
    for (size_t i = 0; i < counts->slot_count; i++)
        if (counts->slots[i].tally)
            counts->slots[kept++] = counts->slots[i];
    Bin *smaller = realloc(counts->slots, (kept + 1) * sizeof(Bin));
    if (smaller)
        counts->slots = smaller;
    counts->slot_count = kept;
}

static int rebuild(ValueCounts *counts, size_t slot_count, int bits, Error *error)
{
    compact(counts);
    Bin *old = counts->slots;
    size_t old_count = counts->count;
    Bin *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return FAIL_MEMORY(error);
    counts->slots = slots;
    counts->slot_count = slot_count;
    counts->bits = bits;
    counts->count = 0;
    for (size_t i = 0; i < old_count; i++)
        place(counts, old[i]);
    free(old);
    return 0;
}

static int insert(ValueCounts *counts, Bin bin, Error *error)
{
    place(counts, bin);
    while (counts->count > counts->limit) {
        if (!counts->bits)
            return FAIL(error,
                        "the samples have too many kinds of value; choose some with --metric");
        if (rebuild(counts, counts->slot_count, MIN(counts->bits - 1, FIRST_COARSE_BITS), error) <
            0)
            return -1;
    }
    if (4 * counts->count <= 3 * counts->slot_count)
        return 0;
    return rebuild(counts, 2 * counts->slot_count, counts->bits, error);
}

int value_counts_add(ValueCounts *counts, uint32_t series, double value, Error *error)
{
    Bin *waiting = &counts->queue[counts->queued++ % QUEUE];
    Bin due = *waiting;
    *waiting = (Bin){value + 0.0, (uint64_t)series << COUNT_BITS | 1}; /* -0 becomes 0 */
    __builtin_prefetch(&counts->slots[home_of(counts, *waiting)]);
    return due.tally ? insert(counts, due, error) : 0;
}

static int by_series_and_value(const void *first, const void *second)
{
    const Bin *a = first;
    const Bin *b = second;
    return series_of(*a) != series_of(*b) ? COMPARE(a->tally, b->tally)
                                          : COMPARE(a->value, b->value);
}

int value_counts_finish(ValueCounts *counts, Error *error)
{
    for (size_t i = 0; i < QUEUE; i++)
        if (counts->queue[i].tally && insert(counts, counts->queue[i], error) < 0)
            return -1;
    compact(counts);
    qsort(counts->slots, counts->count, sizeof(Bin), by_series_and_value);
    return 0;
}

static const Bin *first_bin(const ValueCounts *counts, uint32_t series)
{
    size_t low = 0;
    for (size_t high = counts->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (series_of(counts->slots[middle]) < series)
            low = middle + 1;
        else
            high = middle;
    }
    return &counts->slots[low];
}

void value_counts_quantiles(const ValueCounts *counts, uint32_t series, int64_t total,
                            const double *shares, double *quantiles, size_t count)
{
    const Bin *bin = first_bin(counts, series);
    uint64_t through = count_of(*bin); /* the values up to this bin's last */
    for (size_t i = 0; i < count; i++) {
        double position = shares[i] * (double)(total - 1);
        uint64_t below = (uint64_t)position;
        while (through <= below)
            through += count_of(*++bin);
        double beyond = position - (double)below;
        double next = below + 1 < through || beyond == 0 ? bin->value : bin[1].value;
        quantiles[i] = bin->value + beyond * (next - bin->value);
    }
}

SeriesValues value_counts_series(const ValueCounts *counts, uint32_t series)
{
    const Bin *first = first_bin(counts, series);
    return (SeriesValues){counts, (size_t)(first - counts->slots),
                          (size_t)(first_bin(counts, series + 1) - first)};
}

CountedValue series_value(SeriesValues values, size_t index)
{
    Bin bin = values.counts->slots[values.first + index];
    return (CountedValue){bin.value, (int64_t)count_of(bin)};
}

double value_counts_tolerance(const ValueCounts *counts)
{
    return counts->bits == EXACT_BITS ? 0 : ldexp(1, -counts->bits);
}

ValueCounts *value_counts_create(size_t bin_limit)
{
    ValueCounts *counts = malloc(sizeof *counts);
    Bin *slots = calloc(FIRST_SLOTS, sizeof *slots);
    if (counts && slots) {
        *counts = (ValueCounts){slots, FIRST_SLOTS, .limit = bin_limit, .bits = EXACT_BITS};
        return counts;
    }
    free(counts);
    free(slots);
    return NULL;
}

void value_counts_destroy(ValueCounts *counts)
{
    if (counts)
        free(counts->slots);
    free(counts);
}
