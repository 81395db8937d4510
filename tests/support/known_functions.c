#include "tests/support/known_functions.h"

#include <gsl/gsl_math.h>
#include <stdlib.h>

#include "jobs/optimize/search.h"

static double bowl(const double *x)
{
    return 1 + gsl_pow_2(x[0] - 1) + 2 * gsl_pow_2(x[1] + 2) + gsl_pow_2(x[2] - x[0] / 2) / 2;
}

static double rosenbrock(const double *x)
{
    return 1 + 100 * gsl_pow_2(x[1] - x[0] * x[0]) + gsl_pow_2(1 - x[0]);
}

static double rosenbrock3(const double *x)
{
    return rosenbrock(x) + rosenbrock(x + 1) - 1;
}

static double hartmann(const double *x, size_t count, const double (*widths)[6],
                       const double (*centres)[6])
{
    static const double depths[] = {1, 1.2, 3, 3.2};
    double sum = 0;
    for (size_t i = 0; i < 4; i++) {
        double exponent = 0;
        for (size_t k = 0; k < count; k++)
            exponent += widths[i][k] * gsl_pow_2(x[k] - centres[i][k] / 1e4);
        sum -= depths[i] * exp(-exponent);
    }
    return sum;
}

static double hartmann3(const double *x)
{
    static const double widths[][6] = {{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}};
    static const double centres[][6] = {
        {3689, 1170, 2673}, {4699, 4387, 7470}, {1091, 8732, 5547}, {381, 5743, 8828}};
    return hartmann(x, 3, widths, centres);
}

static double hartmann6(const double *x)
{
    static const double widths[][6] = {{10, 3, 17, 3.5, 1.7, 8},
                                       {0.05, 10, 17, 0.1, 8, 14},
                                       {3, 3.5, 1.7, 10, 17, 8},
                                       {17, 8, 0.05, 10, 0.1, 14}};
    static const double centres[][6] = {{1312, 1696, 5569, 124, 8283, 5886},
                                        {2329, 4135, 8307, 3736, 1004, 9991},
                                        {2348, 1451, 3522, 2883, 3047, 6650},
                                        {4047, 8828, 8732, 5743, 1091, 381}};
    return hartmann(x, 6, widths, centres);
}

static double failing_nearby(const double *x)
{
    return x[0] + x[1] > -0.5 ? NAN : bowl(x);
}

/* The least is at (0, -2, 0), on the edge. */
static double failing_at_edge(const double *x)
{
    return x[0] > 0 ? NAN : bowl(x);
}

static double failing_at_random(const double *x)
{
    return fmod(fabs(x[0] + x[1] + x[2] + x[3]) * 1234567.891, 1) < 0.2 ? NAN : bowl(x);
}

static double kinked(const double *x)
{
    return 1 + fabs(x[0] - 1) + 2 * fabs(x[1] + 2) + fabs(x[2] - 0.5) / 2;
}

static double mixed(const double *x)
{
    return 1 + gsl_pow_2(x[0] - 17) / 100 + gsl_pow_2(log10(x[1]) + 4) + gsl_pow_2(x[2] - 0.5) / 4;
}

static double rastrigin(const double *x)
{
    double sum = 1;
    for (size_t k = 0; k < 3; k++)
        sum += x[k] * x[k] + 10 * (1 - cos(2 * M_PI * x[k]));
    return sum;
}

#define WIDE \
    { \
        "x=-5:5", "y=-5:5", "z=-5:5", "idle=0:1" \
    }

const KnownFunction known_functions[] = {
    {"bowl", bowl, 1, WIDE},
    {"on a bound", bowl, 4, {"x=2:5", "y=-5:-3", "z=-5:5", "idle=0:1"}},
    {"int and log", mixed, 1, {"x=1:64:int", "y=1e-6:1:log", "z=-5:5", "idle=1:8:int"}},
    {"kinked", kinked, 1, WIDE},
    {"Hartmann 3", hartmann3, -3.86278, {"x=0:1", "y=0:1", "z=0:1", "idle=0:1"}},
    {"Rosenbrock 2", rosenbrock, 1, {"x=-2:2", "y=-2:2", "idle=0:1"}},
    {"Rosenbrock 3", rosenbrock3, 1, {"x=-2:2", "y=-2:2", "z=-2:2", "idle=0:1"}},
    {"fails nearby", failing_nearby, 1, WIDE},
    {"fails at the edge", failing_at_edge, 2, WIDE},
    {"fails at random", failing_at_random, 1, WIDE},
    {"Hartmann 6",
     hartmann6,
     -3.32237,
     {"a=0:1", "b=0:1", "c=0:1", "d=0:1", "e=0:1", "f=0:1", "idle=0:1"}},
    {"Rastrigin 3", rastrigin, 1, {"x=-4:6", "y=-4:6", "z=-4:6", "idle=0:1"}},
    {0},
};

Trials known_function_search(const KnownFunction *function, size_t budget, size_t batch,
                             int64_t seed)
{
    Trials trials = {0};
    Error error;
    for (const char *const *range = function->ranges; *range; range++)
        if (space_add(&trials.space, *range, &error) < 0)
            return trials;
    for (size_t done = 0; done < budget; done = trials.count) {
        size_t size = MIN(done ? batch : 10 * trials.space.count, budget - done);
        if (search_add_batch(&trials, size, seed, &error) < 0) {
            free(trials.items);
            return (Trials){0};
        }
        if (trials.count == done)
            break;
        for (Trial *trial = trials.items + done; trial < trials.items + trials.count; trial++) {
            trial->loss = function->at(trial->values.at);
            trial->has_failed = isnan(trial->loss);
        }
    }
    return trials;
}
