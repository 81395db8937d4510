/* What widening did, from a randomised experiment in blocks. docs/audit.md has the method. */
#ifndef FRAGSIM_DEPLOY_AUDIT_EFFECT_H
#define FRAGSIM_DEPLOY_AUDIT_EFFECT_H

#include "base/error.h"

enum { FEWEST_IN_ARM = 5 }; /* submissions that give an interval or a test */

/* One run. An array of them is in order of block and submission. */
typedef struct {
    uint32_t block, submission;
    bool is_widened;
    bool is_cut;  /* its value is only a lower bound */
    double value; /* the logarithm of its time, in any unit that its draw did not decide */
    double tick;  /* the step of the clock, as a share of its time */
    double log_cores, log_promised;
} Observation;

/* What cannot be told is NAN, as is an end of the 95% interval that the data leave open. */
typedef struct {
    int64_t widened, controls; /* submissions in the blocks that hold both kinds */
    double speedup, low, high;
    double promised, core_ratio; /* geometric means, with the weights of the speed-up */
} Effect;

/* Both drop the blocks that hold only one kind from the array. */
int effect_estimate(Observation *observations, size_t count, Effect *effect, Error *error);
/* For values of 0 and 1: the one-sided p-value of "the widened runs have no more ones". */
int effect_test_excess(Observation *observations, size_t count, double *p_value, Error *error);

#endif
