/* What a comparison of two arms yields. */
#ifndef FRAGSIM_STUDY_STATISTICS_COMPARISON_H
#define FRAGSIM_STUDY_STATISTICS_COMPARISON_H

#include "base/types.h"

#define SIGNIFICANCE 0.05

/* Each member is NAN where it is not defined. A speed-up or a bound may be 0 or INFINITY. */
typedef struct {
    double time_ratio;                /* the mean with, over the mean without */
    double speedup;                   /* without / with */
    double speedup_low, speedup_high; /* its 95% interval */
    double p_value;                   /* two-sided, against a speed-up of 1 */
    double p_holm;                    /* left NAN for holm_adjust */
} Comparison;

#endif
