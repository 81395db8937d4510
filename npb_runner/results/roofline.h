/* Puts a result on the Roofline of its own ranks, placement and width. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_ROOFLINE_H
#define FRAGSIM_NPB_RUNNER_RESULTS_ROOFLINE_H

#include "npb_runner/results/result.h"

/* The last good measurement of the ceilings for a layout, or NULL. */
const cJSON *roofline_find(const cJSON *runs, const RunKey *key);

/* Sets the point, the ceiling that binds it, its headroom and the remedy, as far as they are known.
 */
void roofline_place(Result *result, const cJSON *runs);

#endif
