#include "study/sweep/paired.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* Logarithms that are equal on paper differ by less than this in floating point. */
#define ROUNDING 1e-13

/* Two zeros, such as waits on an empty machine, are no change; one zero has no ratio. */
static double ratio(double a, double b)
{
    if (a == b)
        return 1;
    return a > 0 && b > 0 ? a / b : NAN;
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

Comparison paired_compare(const double *without, const double *with, size_t count, double *scratch)
{
    Comparison result = {NAN, NAN, NAN, NAN, NAN, NAN};
    double mean_with = gsl_stats_mean(with, 1, count);
    double mean_without = gsl_stats_mean(without, 1, count);
    result.time_ratio = mean_with == 0 && mean_without > 0 ? 0 : ratio(mean_with, mean_without);
    for (size_t i = 0; i < count; i++)
        if (isnan(scratch[i] = log(ratio(without[i], with[i]))))
            return result;
    test_logarithms(&result, scratch, count);
    return result;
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
