/* The good timed runs, gathered by program, placement and width: the rows of summary.csv. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_RESULTS_H
#define FRAGSIM_NPB_RUNNER_RESULTS_RESULTS_H

#include "npb_runner/results/result.h"

/* Start from {0}. */
typedef struct {
    Result *items; /* by run_key_compare. A curve without a good run at N is left out. */
    size_t count;
    const cJSON **runs;
} Results;

/* They borrow from the array of records. Call results_free whether or not it fails. */
int results_gather(Results *results, const cJSON *runs, Error *error);
void results_free(Results *results);

#endif
