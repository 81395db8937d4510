/* The summaries that the NAS Parallel Benchmarks, and our own kernels, print at their end. */
#ifndef FRAGSIM_NPB_RUNNER_RECORDS_NPB_OUTPUT_H
#define FRAGSIM_NPB_RUNNER_RECORDS_NPB_OUTPUT_H

#include "npb_runner/records/run.h"
#include "npb_runner/request/benchmarks.h"

typedef struct {
    const Benchmark *benchmark;
    size_t line; /* where it starts */
    Excerpt class, version, verification;
    double seconds, ranks, active_ranks;   /* NAN if missing, as are these: */
    double operations, bytes, working_set; /* only our kernels print them */
} NpbSummary;

/* Start from {0}; free `items`. */
typedef struct {
    NpbSummary *items;
    size_t count, capacity;
} NpbSummaries;

/* Finds them among whatever else was printed. */
int npb_summaries_find(NpbSummaries *summaries, Span output, Error *error);

bool npb_summary_is_built_in(const NpbSummary *summary);
/* The exit status proves nothing; this does. Unless it is RUN_OK, the error says why. */
RunStatus npb_summary_judge(const NpbSummary *summary, Error *why);
/* Adds `seconds`, `verified` and the rest to a run's record. False when memory ran out. */
bool npb_summary_describe(const NpbSummary *summary, cJSON *run);

#endif
