#include "policies/fragment/evidence.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/memory.h"

enum { BELIEF_STEPS = 20 };

/* Of the median's interval, in standard deviations. It is wide, as it is looked at often. */
#define INTERVAL_WIDTH 2.5

Evidence evidence_none(void)
{
    return (Evidence){.low = -INFINITY, .high = INFINITY, .belief = 1};
}

bool evidence_add(Evidence *evidence, double share)
{
    if (!ARRAY_RESERVE(evidence->shares, evidence->capacity, evidence->count + 1))
        return false;
    evidence->shares[evidence->count++] = share;
    return true;
}

/* The interval is the sign test's. Sorting waits until the evidence has grown by an eighth. */
static void weigh(Evidence *evidence)
{
    size_t count = evidence->count;
    double outside = floor(((double)count - INTERVAL_WIDTH * sqrt((double)count)) / 2);
    if (outside < 0 || count <= evidence->weighed + evidence->weighed / 8)
        return;
    gsl_sort(evidence->shares, 1, count);
    evidence->median = gsl_stats_median_from_sorted_data(evidence->shares, 1, count);
    evidence->low = evidence->shares[(size_t)outside];
    evidence->high = evidence->shares[count - 1 - (size_t)outside];
    evidence->weighed = count;
}

bool evidence_revise(Evidence *evidence, double otherwise)
{
    double before = evidence->belief;
    weigh(evidence);
    evidence->belief =
        evidence->low <= otherwise && otherwise <= evidence->high
            ? otherwise
            : round(fmin(fmax(evidence->median, 0), 1) * BELIEF_STEPS) / BELIEF_STEPS;
    return evidence->belief != before;
}
