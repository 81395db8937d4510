/* Paired statistics: the same repeats, or the same periods of a log, without and with a change.
 * docs/statistics.md has the methods. */
#ifndef FRAGSIM_STUDY_STATISTICS_PAIRED_H
#define FRAGSIM_STUDY_STATISTICS_PAIRED_H

#include "study/statistics/comparison.h"

enum { FEWEST_PERIODS = 6 }; /* that give an interval and a test */

/* Independent repeats, which count alike: the geometric mean of their ratios, or the ratio of the
 * means if a zero leaves a repeat without one. The times are not negative, or NAN. `scratch` has
 * room for `count`. */
Comparison paired_compare(const double *without, const double *with, size_t count, double *scratch);

/* Periods in the order of time, each with its total over its jobs: the ratio of the sums. */
Comparison paired_compare_totals(const double *without, const double *with, size_t count);

/* "gain", "loss", "undecided" or "untested": by p_holm, or by p_value if that was not adjusted. */
const char *comparison_verdict(const Comparison *comparison);

/* Holm's correction, in place, over the p-values pointed to. It reorders the pointers. */
void holm_adjust(double **p_values, size_t count);

#endif
