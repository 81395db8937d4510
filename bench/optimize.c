/* usage: optimize SEEDS [BATCH [FUNCTION]]
 * How near the search of `job optimize` comes to known minima in 150 runs, beside 150 runs that
 * only fill the space. An error is the distance from the minimum, as a share of it. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "jobs/optimize/search.h"
#include "jobs/optimize/sensitivity.h"
#include "tests/support/known_functions.h"

enum { BUDGET = 150, MOST_SEEDS = 1000 };

static double error_of(const KnownFunction *function, double value)
{
    return (value - function->minimum) / fabs(function->minimum);
}

static double error_of_design(const KnownFunction *function, const Space *space, int seed)
{
    Trials trials = {.space = *space};
    Error error;
    double least = INFINITY;
    search_add_batch(&trials, BUDGET, seed, &error);
    for (size_t i = 0; i < trials.count; i++)
        least = fmin(least, function->at(trials.items[i].values.at));
    free(trials.items);
    return error_of(function, least);
}

static int measure(const KnownFunction *function, int seeds, size_t batch)
{
    double errors[MOST_SEEDS];
    double unguided[MOST_SEEDS];
    int found = 0;
    int ranked = 0;
    size_t failed = 0;
    clock_t start = clock();
    for (int i = 0; i < seeds; i++) {
        Trials trials = known_function_search(function, BUDGET, batch, i + 1);
        Sensitivity sensitivity;
        Error error;
        if (!trials_best(&trials) || sensitivity_estimate(&sensitivity, &trials, &error) < 0)
            return -1;
        errors[i] = error_of(function, trials_best(&trials)->loss);
        unguided[i] = error_of_design(function, &trials.space, i + 1);
        found += errors[i] <= 0.01;
        ranked += sensitivity.ranking[trials.space.count - 1] == trials.space.count - 1;
        failed += trials.count - trials_count_results(&trials);
        free(trials.items);
    }
    printf("%-18s %9d %9d %9.1e %9.1e %9.1e %9.0f %9.2f\n", function->name, found, ranked,
           gsl_stats_median(errors, 1, (size_t)seeds), gsl_stats_max(errors, 1, (size_t)seeds),
           gsl_stats_median(unguided, 1, (size_t)seeds), (double)failed / seeds,
           (double)(clock() - start) / CLOCKS_PER_SEC / seeds);
    return fflush(stdout);
}

int main(int argc, char **argv)
{
    long seeds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    long batch = argc > 2 ? strtol(argv[2], NULL, 10) : 10;
    if (seeds < 1 || seeds > MOST_SEEDS || batch < 1) {
        fputs("usage: optimize SEEDS [BATCH [FUNCTION]]\n", stderr);
        return 2;
    }
    gsl_set_error_handler_off();
    printf("%-18s %9s %9s %9s %9s %9s %9s %9s\n", "Function", "Within 1%", "Idle last", "Median",
           "Worst", "Unguided", "Failed", "CPU s");
    for (const KnownFunction *function = known_functions; function->name; function++)
        if ((argc < 4 || strstr(function->name, argv[3])) &&
            measure(function, (int)seeds, (size_t)batch) < 0)
            return 1;
    return 0;
}
