#include "jobs/optimize/sensitivity.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_qrng.h>
#include <gsl/gsl_rstat.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "jobs/optimize/search.h"

enum { SAMPLES = 4096 };

/* Into 0 to 1, in halves so that no difference overflows. False if they are all the same. */
static bool normalise(Observation *chosen, size_t count)
{
    double least = chosen->value / 2;
    double range = 0;
    for (size_t i = 0; i < count; i++)
        range = fmax(range, chosen[i].value / 2 - least);
    for (size_t i = 0; range > 0 && i < count; i++)
        chosen[i].value = (chosen[i].value / 2 - least) / range;
    return range > 0;
}

/* The later runs lie close together, where any model would look good. */
static double fit_on_design(const Surrogate *model, const Trials *trials, Observations all,
                            gsl_rstat_workspace *values)
{
    double errors = 0;
    gsl_rstat_reset(values);
    for (size_t i = 0; i < all.count; i++)
        if (trials->items[all.items[i].trial].batch == 1) {
            errors += gsl_pow_2(surrogate_left_out_error(model, i));
            gsl_rstat_add(all.items[i].value, values);
        }
    double squares = gsl_rstat_variance(values) * ((double)gsl_rstat_n(values) - 1);
    return squares > 0 ? 1 - errors / squares : NAN;
}

/* Jansen's estimator: half the mean square of the change when one parameter is drawn anew. */
static void estimate_effects(Sensitivity *sensitivity, Surrogate *model, gsl_qrng *sobol,
                             gsl_rstat_workspace *values)
{
    size_t count = sensitivity->count;
    double negated[MOST_DIMENSIONS];
    gsl_rstat_reset(values);
    for (int sample = 0; sample < SAMPLES; sample++) {
        double pair[2 * MOST_DIMENSIONS];
        Point place;
        gsl_qrng_get(sobol, pair);
        memcpy(place.at, pair, count * sizeof *pair);
        double value = surrogate_mean(model, &place);
        gsl_rstat_add(value, values);
        for (size_t k = 0; k < count; k++) {
            place.at[k] = pair[count + k];
            sensitivity->effects[k] += gsl_pow_2(surrogate_mean(model, &place) - value) / 2;
            place.at[k] = pair[k];
        }
    }
    for (size_t k = 0; k < count; k++) {
        double variance = fmax(gsl_rstat_variance(values), GSL_DBL_MIN);
        sensitivity->effects[k] = fmin(sensitivity->effects[k] / SAMPLES / variance, 1);
        negated[k] = -sensitivity->effects[k];
    }
    gsl_sort_index(sensitivity->ranking, negated, 1, count);
}

static bool study_model(Sensitivity *sensitivity, const Trials *trials, Observations all)
{
    Point sides = point_of_ones();
    Surrogate *model = surrogate_fit(all, KERNEL_MATERN_5_2, &sides, 0);
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, 2 * (unsigned)all.dimensions);
    gsl_rstat_workspace *values = gsl_rstat_alloc();
    bool whole = model && sobol && values;
    if (whole) {
        sensitivity->count = all.dimensions;
        sensitivity->fit = fit_on_design(model, trials, all, values);
        estimate_effects(sensitivity, model, sobol, values);
    }
    if (values)
        gsl_rstat_free(values);
    gsl_qrng_free(sobol);
    surrogate_destroy(model);
    return whole;
}

int sensitivity_estimate(Sensitivity *sensitivity, const Trials *trials, Error *error)
{
    *sensitivity = (Sensitivity){.fit = NAN};
    if (trials_count_results(trials) < search_least_results(&trials->space))
        return 0;
    Observation *chosen = malloc(trials->count * sizeof *chosen);
    if (!chosen)
        return FAIL_MEMORY(error);
    size_t count = trials_choose_spread(trials, OBSERVE_LOSS, chosen);
    bool whole =
        !normalise(chosen, count) ||
        study_model(sensitivity, trials, (Observations){chosen, count, trials->space.count});
    free(chosen);
    return whole ? 0 : FAIL_MEMORY(error);
}
