/* The eight NAS Parallel Benchmarks, and the rank counts that they can use. */
#ifndef FRAGSIM_NPB_RUNNER_REQUEST_BENCHMARKS_H
#define FRAGSIM_NPB_RUNNER_REQUEST_BENCHMARKS_H

#include "base/suggest.h"

enum { BENCHMARK_COUNT = 8, BUILT_IN_CLASSES = 6 };

typedef struct {
    const char *name;
    /* The most ranks that the built-in kernel can use, in classes S to D; NULL if there is none. */
    const int32_t *built_in;
    const char *rule; /* for messages */
    bool (*can_use)(int32_t ranks);
} Benchmark;

const Benchmark *benchmark_at(size_t index);
/* In any letter case; NULL if there is none. */
const Benchmark *benchmark_named(Span name);

/* The error offers the nearest counts that it can use. */
int benchmark_check_ranks(const Benchmark *benchmark, int32_t ranks, Error *error);

#endif
