/* The good timed runs of one program, placement and width: a row of summary.csv. */
#ifndef FRAGSIM_NPB_RUNNER_RESULTS_RESULT_H
#define FRAGSIM_NPB_RUNNER_RESULTS_RESULT_H

#include "base/field.h"
#include "npb_runner/records/run.h"
#include "profiles/coefficients.h"

typedef struct {
    RunKey key;
    const cJSON *const *runs;
    Timing timing;
    /* As summary.csv has them: */
    int64_t ranks, threads, cores_per_node, base_nodes, nodes;
    Time seconds;
    double deviation, node_ratio;
    Speedup speedup;
    double efficiency, efficiency_low, efficiency_high;
    const char *verdict;  /* NULL at N */
    const char *standing; /* among the placements at its width; NULL if it is the only one */
    double mpi_share, io_share, compute_share;
    int64_t emulated, shared_cores;
    /* Its point on the Roofline, for one rank: */
    double intensity, gflops;
    const char *point, *bound_by;
    double headroom; /* how many times as fast it would run at that ceiling */
    const char *remedy;
} Result;

extern const Field result_fields[];

/* The mean of a key of the runs' records, over those that have it, or NAN. */
double result_mean(const Result *result, const char *key);
/* The mean of one of the sampler's metrics over the runs that have it, or NAN. */
double result_counter(const Result *result, const char *metric);

#endif
