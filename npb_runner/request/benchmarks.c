#include "npb_runner/request/benchmarks.h"

static bool is_any(int32_t ranks)
{
    return ranks > 0;
}

static bool is_power_of_two(int32_t ranks)
{
    return (ranks & (ranks - 1)) == 0;
}

/* The shorter side of the squarest grid. */
static int32_t shorter_side(int32_t ranks)
{
    int32_t side = 1;
    for (int32_t each = 2; each <= ranks / each; each++)
        side = ranks % each ? side : each;
    return side;
}

static bool is_square(int32_t ranks)
{
    return ranks / shorter_side(ranks) == shorter_side(ranks);
}

static bool is_grid(int32_t ranks)
{
    return ranks / shorter_side(ranks) <= 2 * shorter_side(ranks);
}

#define POWER_OF_TWO "a power of two", is_power_of_two
#define SQUARE "a square number", is_square

/* As the kernels in npb_runner/kernels/ work them out from their problems. */
static const int32_t unlimited[BUILT_IN_CLASSES] = {INT32_MAX, INT32_MAX, INT32_MAX,
                                                    INT32_MAX, INT32_MAX, INT32_MAX};
static const int32_t most_for_is[BUILT_IN_CLASSES] = {1024, 1024, 1024, 1024, 1024, 1024};
static const int32_t most_for_mg[BUILT_IN_CLASSES] = {1 << 12, 1 << 18, 1 << 21,
                                                      1 << 21, 1 << 24, 1 << 27};
static const int32_t most_for_ft[BUILT_IN_CLASSES] = {512, 512, 4096, 8192, 32768, 131072};

static const Benchmark benchmarks[BENCHMARK_COUNT] = {
    {"is", most_for_is, POWER_OF_TWO},
    {"ep", unlimited, "any number", is_any},
    {"cg", unlimited, POWER_OF_TWO},
    {"mg", most_for_mg, POWER_OF_TWO},
    {"ft", most_for_ft, POWER_OF_TWO},
    {"bt", NULL, SQUARE},
    {"sp", NULL, SQUARE},
    {"lu", NULL, "a grid with one side at most twice the other", is_grid},
};

const Benchmark *benchmark_at(size_t index)
{
    return &benchmarks[index];
}

const Benchmark *benchmark_named(Span name)
{
    for (size_t i = 0; i < BENCHMARK_COUNT; i++)
        if (span_is(name, benchmarks[i].name))
            return &benchmarks[i];
    return NULL;
}

int benchmark_check_ranks(const Benchmark *benchmark, int32_t ranks, Error *error)
{
    int32_t below = ranks;
    int32_t above = ranks;
    while (!benchmark->can_use(below))
        below--;
    while (!benchmark->can_use(above))
        above++;
    if (below == ranks)
        return 0;
    return FAIL(error, "%s cannot use %d ranks: it needs %s; the nearest are %d and %d",
                benchmark->name, ranks, benchmark->rule, below, above);
}
