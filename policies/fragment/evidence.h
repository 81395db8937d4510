/* How much of a promise is real, from noisy comparisons of like jobs. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_EVIDENCE_H
#define FRAGSIM_POLICIES_FRAGMENT_EVIDENCE_H

#include <stdbool.h>
#include <stddef.h>

/* For each comparison, the share of the promise that it showed. Release `shares` with free. */
typedef struct {
    double *shares;
    size_t count, capacity;
    size_t weighed;           /* the count when these were last worked out: */
    double median, low, high; /* with the median's interval */
    double belief;            /* from 0 to 1 */
} Evidence;

Evidence evidence_none(void);
/* False when memory ran out. */
bool evidence_add(Evidence *evidence, double share);
/* Keeps to `otherwise` until the evidence rules that out. It never believes more than was promised,
 * since a limit that is scaled by too high a belief kills jobs. True if the belief has changed. */
bool evidence_revise(Evidence *evidence, double otherwise);

#endif
