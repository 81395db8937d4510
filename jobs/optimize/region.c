#include "jobs/optimize/region.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multimin.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* The chance of success counts to this power. Where runs fail nothing corrects the model of the
 * loss, so its hopes there would outweigh the plain chance. */
#define CAUTION 4.0
/* Near the best trial, losses up to this many spreads are modelled as they are. */
#define NEAR_TOLERANCE 100.0
#define BARRIER 100.0
#define LEAST_SIDE 1e-7
#define FAR_TAIL (-6.0)

enum {
    NEAR_SIZE = 6,
    NEAR_SIZE_PER_DIMENSION = 3,
    SMOOTH_FACTOR = 3,
    DRAWS = 200,
    SIMPLEX_STEPS_PER_DIMENSION = 30
};

void region_close(Region *region)
{
    surrogate_destroy(region->loss);
    surrogate_destroy(region->success);
    *region = (Region){0};
}

/* Measures the losses from the least, in spreads, and takes the logarithm of those far above the
 * tolerance. So a few huge ones do not flatten all the others. */
static bool compress_losses(Region *region, Observation *chosen, size_t count, double tolerance)
{
    double *excess = malloc(count * sizeof *excess);
    if (!excess)
        return false;
    double least = chosen->value;
    for (size_t i = 0; i < count; i++)
        excess[i] = chosen[i].value = fmin(chosen[i].value - least, GSL_DBL_MAX / 2);
    region->spread = gsl_stats_median(excess, 1, count);
    if (region->spread == 0)
        region->spread = fmax(gsl_stats_max(excess, 1, count), GSL_DBL_MIN);
    for (size_t i = 0; i < count; i++)
        chosen[i].value =
            tolerance * log1p(fmin(chosen[i].value / region->spread / tolerance, GSL_DBL_MAX));
    free(excess);
    return true;
}

static Point sides_of(const Region *region)
{
    Point sides = {0};
    for (size_t k = 0; k < region->space->count; k++)
        sides.at[k] = region->high.at[k] - region->low.at[k];
    return sides;
}

static bool fit_loss(Region *region, Observation *chosen, size_t count, double tolerance,
                     size_t spare)
{
    Point sides = sides_of(region);
    region->centre = chosen->place;
    region->to_beat = INFINITY;
    if (!compress_losses(region, chosen, count, tolerance))
        return false;
    region->loss = surrogate_fit((Observations){chosen, count, region->space->count},
                                 region->kernel, &sides, spare);
    for (size_t i = 0; region->loss && i < count; i++)
        region->to_beat = fmin(region->to_beat, surrogate_mean(region->loss, &chosen[i].place));
    return region->loss;
}

static bool fit_success(Region *region, const Observation *chosen, size_t count)
{
    Point sides = sides_of(region);
    bool has_failures = false;
    for (size_t i = 0; i < count; i++)
        has_failures |= chosen[i].value < 0;
    if (has_failures)
        region->success = surrogate_fit((Observations){chosen, count, region->space->count},
                                        KERNEL_MATERN_5_2, &sides, 0);
    return !has_failures || region->success;
}

bool region_open_whole(Region *region, const Trials *trials, size_t spare)
{
    Observation *chosen = malloc(trials->count * sizeof *chosen);
    *region = (Region){&trials->space, KERNEL_MATERN_5_2, .high = point_of_ones()};
    bool done =
        chosen &&
        fit_loss(region, chosen, trials_choose_spread(trials, OBSERVE_LOSS, chosen), 1, spare) &&
        fit_success(region, chosen, trials_choose_spread(trials, OBSERVE_SUCCESS, chosen));
    free(chosen);
    return done;
}

bool region_open_near(Region *region, const Trials *trials, const Region *whole, Kernel kernel,
                      size_t spare)
{
    Observation *chosen = malloc(trials->count * sizeof *chosen);
    Point lengths = surrogate_lengths(whole->loss);
    size_t most = (NEAR_SIZE + NEAR_SIZE_PER_DIMENSION * trials->space.count) *
                  (kernel == KERNEL_GAUSSIAN ? SMOOTH_FACTOR : 1);
    double reach;
    *region = (Region){.space = &trials->space, .kernel = kernel};
    if (!chosen)
        return false;
    size_t count = trials_choose_near(trials, OBSERVE_LOSS, &lengths, most, chosen, &reach);
    for (size_t k = 0; k < trials->space.count; k++) {
        double half = fmax(reach * lengths.at[k], LEAST_SIDE);
        region->low.at[k] = fmax(chosen->place.at[k] - half, 0);
        region->high.at[k] = fmin(chosen->place.at[k] + half, 1);
    }
    bool done = fit_loss(region, chosen, count, NEAR_TOLERANCE, spare);
    Point sides = sides_of(region);
    done = done && fit_success(region, chosen,
                               trials_choose_near(trials, OBSERVE_SUCCESS, &sides, 2 * most, chosen,
                                                  &reach));
    free(chosen);
    return done;
}

/* The logarithm of the expected improvement, which would itself be 0 in doubles almost everywhere.
 */
static double promise(Region *region, const Point *place)
{
    Prediction loss = surrogate_predict(region->loss, place);
    double z = (region->to_beat - loss.mean) / loss.deviation;
    double sum = log(loss.deviation) +
                 (z > FAR_TAIL ? log(gsl_ran_ugaussian_pdf(z) + z * gsl_cdf_ugaussian_P(z))
                               : -z * z / 2 - log(sqrt(2 * M_PI) * (z * z + 3)));
    if (!region->success)
        return sum;
    Prediction success = surrogate_predict(region->success, place);
    return sum + CAUTION * (gsl_sf_log_erfc(-success.mean / success.deviation / M_SQRT2) - M_LN2);
}

/* Where a run would really be made: in the box, and on whole numbers where it must. */
static Point nearest_place(const Region *region, const double *at)
{
    Point place = {0};
    bool has_integers = false;
    for (size_t k = 0; k < region->space->count; k++) {
        place.at[k] = fmin(fmax(at[k], region->low.at[k]), region->high.at[k]);
        has_integers |= region->space->items[k].is_integer;
    }
    if (!has_integers)
        return place;
    Point values = space_values(region->space, &place);
    return space_place(region->space, &values);
}

/* A place that will more likely fail than not ranks below all others. asinh keeps the order of the
 * promises, and brings them all within the barrier. */
static double merit(Region *region, const Point *place)
{
    double success = region->success ? surrogate_mean(region->success, place) : 1;
    return asinh(promise(region, place)) - (success < 0 ? BARRIER : 0);
}

static double lack_of_merit(const gsl_vector *at, void *context)
{
    Point place = nearest_place(context, at->data);
    return -merit(context, &place);
}

/* Half of the draws cover the box. The others lie around the best trial, from a third of the box
 * down to a thousandth. */
static Point best_draw(Region *region, gsl_rng *random)
{
    Point sides = sides_of(region);
    Point best = region->centre;
    double most = -INFINITY;
    for (int draw = 0; draw < DRAWS; draw++) {
        Point place = {0};
        double scale = pow(10, gsl_ran_flat(random, -3, -0.5));
        for (size_t k = 0; k < region->space->count; k++)
            place.at[k] =
                draw % 2 ? region->low.at[k] + sides.at[k] * gsl_rng_uniform(random)
                         : region->centre.at[k] + gsl_ran_gaussian(random, scale * sides.at[k]);
        place = nearest_place(region, place.at);
        double value = merit(region, &place);
        if (value > most) {
            most = value;
            best = place;
        }
    }
    return best;
}

double region_propose(Region *region, gsl_rng *random, Point *place)
{
    size_t count = region->space->count;
    Point start = best_draw(region, random);
    Point steps = sides_of(region);
    gsl_vector_view start_view = gsl_vector_view_array(start.at, count);
    gsl_vector_view steps_view = gsl_vector_view_array(steps.at, count);
    gsl_multimin_function function = {lack_of_merit, count, region};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, count);
    if (!simplex)
        return NAN;
    /* Inwards, since beyond the box all is flat. */
    for (size_t k = 0; k < count; k++)
        steps.at[k] *= start.at[k] > region->low.at[k] + steps.at[k] / 2 ? -0.05 : 0.05;
    int status =
        gsl_multimin_fminimizer_set(simplex, &function, &start_view.vector, &steps_view.vector);
    for (size_t step = 0; status == GSL_SUCCESS && step < SIMPLEX_STEPS_PER_DIMENSION * count;
         step++)
        status = gsl_multimin_fminimizer_iterate(simplex);
    *place = status == GSL_SUCCESS ? nearest_place(region, simplex->x->data) : start;
    gsl_multimin_fminimizer_free(simplex);
    return fmax(exp(promise(region, place)) * region->spread, 0);
}

void region_assume(Region *region, const Point *place)
{
    surrogate_assume(region->loss, place);
    region->to_beat = fmin(region->to_beat, surrogate_mean(region->loss, place));
}
