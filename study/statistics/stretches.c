#include "study/statistics/stretches.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Logarithms of sums that are equal on paper differ by less than this in floating point. */
#define ROUNDING 1e-11

Stretches stretches_cut(const double *without, const double *with, size_t values, size_t count)
{
    Stretches stretches = {.count = count};
    for (size_t i = 0; i < values; i++) {
        stretches.without[i * count / values] += without[i];
        stretches.with[i * count / values] += with[i];
    }
    return stretches;
}

/* Of the stretches whose bits are set. */
static double ratio_of(const Stretches *stretches, unsigned subset)
{
    double without = 0;
    double with = 0;
    for (size_t i = 0; i < stretches->count; i++)
        if (subset >> i & 1) {
            without += stretches->without[i];
            with += stretches->with[i];
        }
    return with > 0 ? without / with : INFINITY;
}

/* Kish's: as many as there are if they are equal, and 1 if one of them holds everything. */
static double effective_count(const double *sums, size_t count)
{
    double total = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        total += sums[i];
        squares += sums[i] * sums[i];
    }
    return total * total / squares;
}

bool stretches_jackknife(const Stretches *stretches, Comparison *result)
{
    double logs[MOST_STRETCHES];
    double count = (double)stretches->count;
    for (size_t i = 0; i < stretches->count; i++)
        if (!isfinite(logs[i] = log(ratio_of(stretches, ~(1U << i)))))
            return false;
    double error = sqrt(gsl_stats_tss(logs, 1, stretches->count) * (count - 1) / count);
    if (error < ROUNDING)
        return false;
    double freedom = fmax(1, fmin(effective_count(stretches->without, stretches->count),
                                  effective_count(stretches->with, stretches->count)) -
                                 1);
    double margin = exp(gsl_cdf_tdist_Qinv(SIGNIFICANCE / 2, freedom) * error);
    result->speedup_low = result->speedup / margin;
    result->speedup_high = result->speedup * margin;
    result->p_value = 2 * gsl_cdf_tdist_Q(fabs(log(result->speedup)) / error, freedom);
    return true;
}

/* A stretch that is zero in both arms says nothing of the ratio. */
static Stretches telling(const Stretches *all)
{
    Stretches kept = {0};
    for (size_t i = 0; i < all->count; i++)
        if (all->without[i] > 0 || all->with[i] > 0) {
            kept.without[kept.count] = all->without[i];
            kept.with[kept.count++] = all->with[i];
        }
    return kept;
}

/* A swap takes the difference further from 0 just if its subset's ratio lies on the other side of
 * 1. So the subsets' ratios give both the test and the interval (Hartigan, 1969). */
void stretches_swap(const Stretches *stretches, Comparison *result)
{
    Stretches kept = telling(stretches);
    double ratios[1 << MOST_STRETCHES];
    unsigned subsets = (1U << kept.count) - 1;
    double at_most = 1;
    double at_least = 1;
    for (unsigned i = 0; i < subsets; i++) {
        ratios[i] = ratio_of(&kept, i + 1);
        at_most += ratios[i] <= 1;
        at_least += ratios[i] >= 1;
    }
    size_t tail = (size_t)(SIGNIFICANCE / 2 * (subsets + 1));
    result->p_value = fmin(1, 2 * fmin(at_most, at_least) / (subsets + 1));
    result->speedup_low = tail ? gsl_stats_select(ratios, 1, subsets, tail - 1) : 0;
    result->speedup_high = tail ? gsl_stats_select(ratios, 1, subsets, subsets - tail) : INFINITY;
}
