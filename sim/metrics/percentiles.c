#include "sim/metrics/percentiles.h"

#include <gsl/gsl_statistics_long.h>
#include <stdlib.h>

enum { WANTED = 4 };

/* Marks the buckets that hold the ranks, makes the ranks count among their values, and gives the
 * number of those. A rank that falls among the zeros, often most of the waits, becomes SIZE_MAX. */
static size_t choose_buckets(const Histogram *histogram, size_t *ranks, bool *wanted)
{
    size_t passed = 0;
    size_t dropped = 0;
    for (size_t bucket = 0, next = 0; next < WANTED; bucket++) {
        passed += histogram->sizes[bucket];
        for (; next < WANTED && ranks[next] < passed; next++) {
            wanted[bucket] = bucket > 0;
            ranks[next] = bucket ? ranks[next] - dropped : SIZE_MAX;
        }
        dropped += wanted[bucket] ? 0 : histogram->sizes[bucket];
    }
    return passed - dropped;
}

/* The indices of the values that matter, in the room of as many times and one more; or NULL. */
static Time *list_wanted(const Histogram *histogram, size_t *count, size_t *ranks)
{
    bool wanted[BUCKETS] = {0};
    size_t all = *count;
    size_t kept = 0;
    Time *indices = malloc((choose_buckets(histogram, ranks, wanted) + 1) * sizeof *indices);
    for (size_t i = 0; indices && i < all; i++) {
        indices[kept] = (Time)i;
        kept += wanted[histogram->buckets[i]];
    }
    *count = kept;
    return indices;
}

bool percentiles_find(Percentiles *found, const Histogram *histogram, size_t count,
                      ValueAt *value_at, const void *context)
{
    size_t ranks[WANTED] = {50, 90, 95, 99};
    Time at[WANTED] = {0};
    for (size_t i = 0; i < WANTED; i++)
        ranks[i] = (ranks[i] * count + 99) / 100 - 1;
    Time *values =
        histogram ? list_wanted(histogram, &count, ranks) : malloc(count * sizeof *values);
    if (!values)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = value_at(context, histogram ? (size_t)values[i] : i);
    /* Selecting leaves the larger values behind the one selected, for the next rank. */
    for (size_t i = 0, from = 0; i < WANTED; i++)
        if (ranks[i] != SIZE_MAX) {
            at[i] = gsl_stats_long_select(values + from, 1, count - from, ranks[i] - from);
            from = ranks[i];
        }
    free(values);
    *found = (Percentiles){at[0], at[1], at[2], at[3]};
    return true;
}
