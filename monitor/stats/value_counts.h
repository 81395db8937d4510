/* How often each value occurs in each of many series, for quantiles in bounded memory. It is exact
 * until it holds too many distinct values. Then those that agree in their leading bits share a bin,
 * for which the least of them stands. The result does not depend on the order of the values. */
#ifndef FRAGSIM_MONITOR_STATS_VALUE_COUNTS_H
#define FRAGSIM_MONITOR_STATS_VALUE_COUNTS_H

#include "base/error.h"

enum { SERIES_BITS = 24 };

typedef struct ValueCounts ValueCounts;

/* It holds at most `bin_limit` bins. NULL when memory ran out. */
ValueCounts *value_counts_create(size_t bin_limit);
void value_counts_destroy(ValueCounts *counts);

/* The value is finite, and the series has at most SERIES_BITS. */
int value_counts_add(ValueCounts *counts, uint32_t series, double value, Error *error);
/* Ends the adding; needed for what follows. */
int value_counts_finish(ValueCounts *counts, Error *error);

/* For shares in rising order, of a series with `total` values. Between two values a quantile is
 * interpolated, as by default in R and NumPy. */
void value_counts_quantiles(const ValueCounts *counts, uint32_t series, int64_t total,
                            const double *shares, double *quantiles, size_t count);

/* The distinct values of a series, in rising order. They last as long as the counts. */
typedef struct {
    const ValueCounts *counts;
    size_t first, count;
} SeriesValues;

typedef struct {
    double value;
    int64_t count;
} CountedValue;

SeriesValues value_counts_series(const ValueCounts *counts, uint32_t series);
CountedValue series_value(SeriesValues values, size_t index);

/* A quantile is too low by at most this share of its size; 0 if they are exact. */
double value_counts_tolerance(const ValueCounts *counts);

#endif
