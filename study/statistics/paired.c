#include "study/statistics/paired.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "study/statistics/stretches.h"

/* Logarithms that are equal on paper differ by less than this in floating point. */
#define ROUNDING 1e-13

/* An arm that is so many times smaller is as good as zero: its logarithm is mostly noise. */
#define NEGLIGIBLE 10.0

enum { MOST_JACKKNIFED = 8 }; /* more stretches would be shorter than a busy season */

/* Two zeros, such as waits on an empty machine, are no change. */
static double ratio(double a, double b)
{
    if (a == b)
        return 1;
    return b == 0 && a > 0 ? INFINITY : a / b;
}

static Comparison ratio_of_means(const double *without, const double *with, size_t count)
{
    double before = count ? gsl_stats_mean(without, 1, count) : NAN;
    double after = count ? gsl_stats_mean(with, 1, count) : NAN;
    return (Comparison){ratio(after, before), ratio(before, after), NAN, NAN, NAN, NAN};
}

static void test_logarithms(Comparison *result, const double *logs, size_t count)
{
    double mean = gsl_stats_mean(logs, 1, count);
    double freedom = (double)count - 1;
    double spread = count > 1 ? gsl_stats_sd_m(logs, 1, count, mean) : 0;
    double error = spread > ROUNDING ? spread / sqrt((double)count) : 0;
    result->speedup = exp(mean);
    if (count > 1) {
        double margin = gsl_cdf_tdist_Pinv(0.975, freedom) * error;
        result->speedup_low = exp(mean - margin);
        result->speedup_high = exp(mean + margin);
    }
    if (error > 0)
        result->p_value = 2 * gsl_cdf_tdist_Q(fabs(mean) / error, freedom);
    else if (mean == 0)
        result->p_value = 1;
}

/* With the jackknife over so many stretches, or else by swapping. */
static void test_sums(Comparison *result, const double *without, const double *with, size_t count,
                      size_t stretch_count)
{
    Stretches stretches = stretches_cut(without, with, count, stretch_count);
    if (fmax(result->speedup, result->time_ratio) < NEGLIGIBLE &&
        stretches_jackknife(&stretches, result))
        return;
    stretches = stretches_cut(without, with, count, MIN(count, MOST_STRETCHES));
    stretches_swap(&stretches, result);
}

Comparison paired_compare(const double *without, const double *with, size_t count, double *scratch)
{
    Comparison result = ratio_of_means(without, with, count);
    bool has_ratios = true;
    for (size_t i = 0; i < count; i++)
        has_ratios &= isfinite(scratch[i] = log(ratio(without[i], with[i]))) != 0;
    if (has_ratios)
        test_logarithms(&result, scratch, count);
    else if (count > 1 && !isnan(result.speedup))
        test_sums(&result, without, with, count, MIN(count, MOST_STRETCHES));
    return result;
}

static bool are_alike(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(a[i] - b[i]) > ROUNDING * a[i])
            return false;
    return true;
}

Comparison paired_compare_totals(const double *without, const double *with, size_t count)
{
    Comparison result = ratio_of_means(without, with, count);
    if (count < FEWEST_PERIODS || isnan(result.speedup))
        return result;
    if (are_alike(without, with, count))
        return (Comparison){1, 1, 1, 1, 1, NAN};
    test_sums(&result, without, with, count,
              MIN((size_t)ceil(sqrt((double)count)), MOST_JACKKNIFED));
    return result;
}

const char *comparison_verdict(const Comparison *comparison)
{
    double p = isnan(comparison->p_holm) ? comparison->p_value : comparison->p_holm;
    if (isnan(p))
        return "untested";
    if (p >= SIGNIFICANCE)
        return "undecided";
    return comparison->speedup > 1 ? "gain" : "loss";
}

static int by_p_value(const void *a, const void *b)
{
    return COMPARE(**(double *const *)a, **(double *const *)b);
}

void holm_adjust(double **p_values, size_t count)
{
    double adjusted = 0;
    qsort(p_values, count, sizeof *p_values, by_p_value);
    for (size_t i = 0; i < count; i++) {
        adjusted = fmax(adjusted, fmin(1, (double)(count - i) * *p_values[i]));
        *p_values[i] = adjusted;
    }
}
