/* Paired statistics: the same repeats without and with fragmentation. */
#ifndef FRAGSIM_STUDY_SWEEP_PAIRED_H
#define FRAGSIM_STUDY_SWEEP_PAIRED_H

#include "base/types.h"

/* Each member is NAN where it is not defined. */
typedef struct {
    double time_ratio;                /* the mean with, over the mean without */
    double speedup;                   /* the geometric mean of without / with */
    double speedup_low, speedup_high; /* its 95% Student interval */
    double p_value;                   /* of the two-sided t-test on the logarithms */
    double p_holm;                    /* left NAN for holm_adjust */
} Comparison;

/* Times that are not negative, or NAN. `scratch` has room for `count`. */
Comparison paired_compare(const double *without, const double *with, size_t count, double *scratch);

/* Holm's correction, in place, over the p-values pointed to. It reorders the pointers. */
void holm_adjust(double **p_values, size_t count);

#endif
