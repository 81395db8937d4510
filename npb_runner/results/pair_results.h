/* The good runs of `calibrate --pairs`, gathered by program and partner. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_PAIR_RESULTS_H
#define FRAGSIM_NPB_RUNNER_RESULTS_PAIR_RESULTS_H

#include "npb_runner/results/results.h"

/* One direction of a pair: a row of summary.csv. */
typedef struct {
    RunKey key, partner;
    const cJSON *const *runs;
    size_t run_count;
    /* As summary.csv has them: */
    int64_t ranks, partner_ranks, cores_per_node, base_nodes, nodes;
    int64_t compact_runs, meetings;
    double seconds_compact, seconds_shared;
    Speedup speed;
    const char *verdict;
    double overlap;
    int64_t emulated, shared_cores;
} PairResult;

extern const Field pair_result_fields[];

/* Start from {0}. */
typedef struct {
    PairResult *items; /* by program and partner. Only pairs that are known both ways. */
    size_t count;
    const cJSON **runs;
} PairResults;

/* They borrow from the array of records. Call pair_results_free whether or not it fails. */
int pair_results_gather(PairResults *pairs, const Results *compact, const cJSON *runs,
                        Error *error);
void pair_results_free(PairResults *pairs);

#endif
