/* Exact nearest-rank percentiles of many times, without keeping them: a histogram tells in which
 * buckets they lie, and only those buckets' values are fetched again. */
#ifndef FRAGSIM_SIM_METRICS_PERCENTILES_H
#define FRAGSIM_SIM_METRICS_PERCENTILES_H

#include <stdbool.h>
#include <string.h>

#include "base/types.h"

typedef struct {
    Time p50, p90, p95, p99;
} Percentiles;

enum { FRACTION_BITS = 6, BUCKETS = 65 << FRACTION_BITS, FEW_VALUES = 2048 };

typedef struct {
    uint32_t sizes[BUCKETS];
    uint16_t *buckets; /* of each value */
} Histogram;

/* The exponent and leading digits of the value as a double: they keep its order, and only 0 is in
 * bucket 0. */
static inline void histogram_add(Histogram *histogram, size_t index, Time value)
{
    double real = (double)value + 0.5;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    size_t bucket = (bits >> (52 - FRACTION_BITS)) - (1022 << FRACTION_BITS);
    histogram->buckets[index] = (uint16_t)bucket;
    histogram->sizes[bucket]++;
}

/* Gives a value, which is not negative, again. */
typedef Time ValueAt(const void *context, size_t index);

/* Of one value or more. With FEW_VALUES at most, a histogram does not pay and may be NULL. False
 * when memory ran out. */
bool percentiles_find(Percentiles *found, const Histogram *histogram, size_t count,
                      ValueAt *value_at, const void *context);

#endif
