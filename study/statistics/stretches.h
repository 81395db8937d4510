/* Tests on the ratio of two sums, over a few stretches of neighbouring values. Neighbours may be
 * correlated; long stretches hardly are. */
#ifndef FRAGSIM_STUDY_STATISTICS_STRETCHES_H
#define FRAGSIM_STUDY_STATISTICS_STRETCHES_H

#include "study/statistics/comparison.h"

enum { MOST_STRETCHES = 12 };

typedef struct {
    double without[MOST_STRETCHES], with[MOST_STRETCHES]; /* sums */
    size_t count;
} Stretches;

/* Value i of `values` goes to stretch i * count / values. */
Stretches stretches_cut(const double *without, const double *with, size_t values, size_t count);

/* These two set the interval and the p-value around `result->speedup`. */

/* Student's, on the logarithm, with the jackknife's error, and with fewer degrees of freedom the
 * more a few stretches outweigh the others. False, with nothing set, if an arm is
 * zero once a stretch is left out, or if all stretches have the same ratio. */
bool stretches_jackknife(const Stretches *stretches, Comparison *result);
/* Fisher's exact test, which swaps the arms of every subset, and the interval that inverts it. */
void stretches_swap(const Stretches *stretches, Comparison *result);

#endif
