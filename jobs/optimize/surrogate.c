#include "jobs/optimize/surrogate.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multimin.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

/* Shares of the variance. The least keeps the matrix positive definite in doubles. */
#define LEAST_NOISE 1e-11
#define USUAL_NOISE 1e-4
/* The standard deviations of the priors, on the logarithms. */
#define LENGTH_SPREAD 1.5
#define NOISE_SPREAD 4.0
#define HOPELESS 1e10 /* a misfit that the minimiser turns back from */

enum { FIT_STEPS = 25 };

struct Surrogate {
    Kernel kernel;
    size_t dimensions, observed, count; /* the last with the assumed places */
    Point *places;
    Point sides, rates; /* the latter are 1 over the length scales */
    double noise, variance;
    double offset, unit; /* of the values, which are kept standardised */
    gsl_vector *values, *weights, *scratch;
    gsl_matrix *factor, *inverse; /* the correlations' Cholesky factor, and their inverse */
};

void surrogate_destroy(Surrogate *surrogate)
{
    if (!surrogate)
        return;
    free(surrogate->places);
    gsl_vector_free(surrogate->values);
    gsl_vector_free(surrogate->weights);
    gsl_vector_free(surrogate->scratch);
    gsl_matrix_free(surrogate->factor);
    gsl_matrix_free(surrogate->inverse);
    free(surrogate);
}

/* In length scales. */
static double squared_distance(const Surrogate *model, const Point *a, const Point *b)
{
    double sum = 0;
    for (size_t k = 0; k < model->dimensions; k++) {
        double step = (a->at[k] - b->at[k]) * model->rates.at[k];
        sum += step * step;
    }
    return sum;
}

static double correlation(const Surrogate *model, const Point *a, const Point *b)
{
    double square = squared_distance(model, a, b);
    if (model->kernel == KERNEL_GAUSSIAN)
        return exp(-square / 2);
    double s = sqrt(5 * square);
    return (1 + s + s * s / 3) * exp(-s);
}

/* How fast the correlation falls with half the squared distance. */
static double decline(const Surrogate *model, const Point *a, const Point *b)
{
    double square = squared_distance(model, a, b);
    if (model->kernel == KERNEL_GAUSSIAN)
        return exp(-square / 2);
    double s = sqrt(5 * square);
    return (1 + s) * exp(-s) * 5 / 3;
}

/* The fit's unknowns are the logarithms of each length scale over its side, and then of the noise
 * over the usual one, each in units of its prior's spread. So the prior is a standard normal. */
static bool factorise(Surrogate *model, const gsl_vector *unknowns)
{
    size_t n = model->observed;
    gsl_matrix_view factor = gsl_matrix_submatrix(model->factor, 0, 0, n, n);
    for (size_t k = 0; k < model->dimensions; k++)
        model->rates.at[k] = exp(-LENGTH_SPREAD * gsl_vector_get(unknowns, k)) / model->sides.at[k];
    model->noise =
        LEAST_NOISE + USUAL_NOISE * exp(NOISE_SPREAD * gsl_vector_get(unknowns, model->dimensions));
    for (size_t i = 0; i < n; i++) {
        double *row = gsl_matrix_ptr(model->factor, i, 0);
        for (size_t j = 0; j < i; j++)
            row[j] = correlation(model, &model->places[i], &model->places[j]);
        row[i] = 1 + model->noise;
    }
    if (gsl_linalg_cholesky_decomp1(&factor.matrix) != GSL_SUCCESS)
        return false;
    gsl_linalg_cholesky_solve(&factor.matrix, model->values, model->weights);
    gsl_blas_ddot(model->values, model->weights, &model->variance);
    /* Values that are all the same say nothing of it, and 0 would claim certainty. */
    model->variance = model->variance == 0 ? 1 : model->variance / (double)n;
    return isfinite(model->variance) && model->variance > 0;
}

static void invert(Surrogate *model)
{
    size_t n = model->observed;
    gsl_matrix_view factor = gsl_matrix_submatrix(model->factor, 0, 0, n, n);
    gsl_matrix_memcpy(model->inverse, &factor.matrix);
    gsl_linalg_cholesky_invert(model->inverse);
}

/* The negative logarithm of the posterior, at the variance that suits the unknowns best. */
static double misfit(const gsl_vector *unknowns, void *context)
{
    Surrogate *model = context;
    if (!factorise(model, unknowns))
        return HOPELESS;
    double sum =
        ((double)model->observed * log(model->variance) + gsl_pow_2(gsl_blas_dnrm2(unknowns))) / 2;
    for (size_t i = 0; i < model->observed; i++)
        sum += log(gsl_matrix_get(model->factor, i, i));
    return sum;
}

/* Each slope is half the trace of (inverse - weights weights' / variance) times the derivative of
 * the correlations. */
static void misfit_and_slopes(const gsl_vector *unknowns, void *context, double *value,
                              gsl_vector *slopes)
{
    Surrogate *model = context;
    const double *weights = model->weights->data;
    double sums[MOST_DIMENSIONS + 1] = {0};
    gsl_vector_memcpy(slopes, unknowns);
    if ((*value = misfit(unknowns, model)) == HOPELESS)
        return;
    invert(model);
    for (size_t i = 0; i < model->observed; i++) {
        const double *inverse = gsl_matrix_ptr(model->inverse, i, 0);
        for (size_t j = 0; j < i; j++) {
            const Point *a = &model->places[i];
            const Point *b = &model->places[j];

            double pull = (inverse[j] - weights[i] * weights[j] / model->variance) * LENGTH_SPREAD *
                          decline(model, a, b);
            for (size_t k = 0; k < model->dimensions; k++)
                sums[k] += pull * gsl_pow_2((a->at[k] - b->at[k]) * model->rates.at[k]);
        }
        sums[model->dimensions] += (inverse[i] - weights[i] * weights[i] / model->variance) *
                                   NOISE_SPREAD * (model->noise - LEAST_NOISE) / 2;
    }
    gsl_vector_view of_likelihood = gsl_vector_view_array(sums, model->dimensions + 1);
    gsl_vector_add(slopes, &of_likelihood.vector);
}

static void slopes_alone(const gsl_vector *unknowns, void *context, gsl_vector *slopes)
{
    double unused;
    misfit_and_slopes(unknowns, context, &unused, slopes);
}

static bool fit_scales(Surrogate *model)
{
    double zeros[MOST_DIMENSIONS + 1] = {0};
    size_t count = model->dimensions + 1;
    gsl_vector_view usual = gsl_vector_view_array(zeros, count);
    gsl_multimin_function_fdf function = {misfit, slopes_alone, misfit_and_slopes, count, model};
    gsl_multimin_fdfminimizer *minimiser =
        gsl_multimin_fdfminimizer_alloc(gsl_multimin_fdfminimizer_vector_bfgs2, count);
    if (!minimiser)
        return false;
    gsl_multimin_fdfminimizer_set(minimiser, &function, &usual.vector, 0.5, 0.5);
    for (int step = 0; step < FIT_STEPS; step++) {
        double before = minimiser->f;
        if (gsl_multimin_fdfminimizer_iterate(minimiser) != GSL_SUCCESS ||
            before - minimiser->f < 0.02)
            break;
    }
    /* With the usual noise the matrix is always positive definite. */
    if (!factorise(model, minimiser->x))
        factorise(model, &usual.vector);
    invert(model);
    gsl_multimin_fdfminimizer_free(minimiser);
    return true;
}

/* Dividing first keeps the squares of the largest doubles finite. */
static void standardise(Surrogate *model)
{
    gsl_vector *values = model->values;
    double largest = fabs(gsl_vector_get(values, gsl_blas_idamax(values)));
    for (size_t i = 0; largest > 0 && i < values->size; i++)
        values->data[i] /= largest;
    double mean = gsl_stats_mean(values->data, 1, values->size);
    double spread = gsl_stats_sd_with_fixed_mean(values->data, 1, values->size, mean);
    gsl_vector_add_constant(values, -mean);
    gsl_vector_scale(values, spread > 0 ? 1 / spread : 0);
    model->offset = mean * largest;
    model->unit = spread > 0 ? spread * largest : 1;
}

Surrogate *surrogate_fit(Observations observations, Kernel kernel, const Point *sides, size_t spare)
{
    size_t n = observations.count;
    Surrogate *model = malloc(sizeof *model);
    if (!model)
        return NULL;
    *model = (Surrogate){.kernel = kernel,
                         .dimensions = observations.dimensions,
                         .observed = n,
                         .count = n,
                         .places = malloc((n + spare) * sizeof(Point)),
                         .sides = *sides,
                         .values = gsl_vector_alloc(n),
                         .weights = gsl_vector_alloc(n),
                         .scratch = gsl_vector_alloc(n + spare),
                         .factor = gsl_matrix_calloc(n + spare, n + spare),
                         .inverse = gsl_matrix_alloc(n, n)};
    if (model->places && model->values && model->weights && model->scratch && model->factor &&
        model->inverse) {
        for (size_t i = 0; i < n; i++) {
            model->places[i] = observations.items[i].place;
            gsl_vector_set(model->values, i, observations.items[i].value);
        }
        standardise(model);
        if (fit_scales(model))
            return model;
    }
    surrogate_destroy(model);
    return NULL;
}

Point surrogate_lengths(const Surrogate *surrogate)
{
    Point lengths = {0};
    for (size_t k = 0; k < surrogate->dimensions; k++)
        lengths.at[k] = 1 / surrogate->rates.at[k];
    return lengths;
}

/* It leaves the correlations with the observed places in the scratch vector. */
double surrogate_mean(Surrogate *surrogate, const Point *place)
{
    double sum = 0;
    for (size_t i = 0; i < surrogate->observed; i++) {
        surrogate->scratch->data[i] = correlation(surrogate, place, &surrogate->places[i]);
        sum += surrogate->scratch->data[i] * surrogate->weights->data[i];
    }
    return surrogate->offset + surrogate->unit * sum;
}

/* The share of the variance that is left at the place that surrogate_mean saw last. The scratch
 * vector becomes the row that this place would add to the factor. */
static double unexplained(Surrogate *model, const Point *place)
{
    double explained;
    gsl_vector_view row = gsl_vector_subvector(model->scratch, 0, model->count);
    gsl_matrix_view factor = gsl_matrix_submatrix(model->factor, 0, 0, model->count, model->count);
    for (size_t i = model->observed; i < model->count; i++)
        model->scratch->data[i] = correlation(model, place, &model->places[i]);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &factor.matrix, &row.vector);
    gsl_blas_ddot(&row.vector, &row.vector, &explained);
    return MAX(1 - explained, GSL_DBL_EPSILON);
}

Prediction surrogate_predict(Surrogate *surrogate, const Point *place)
{
    double mean = surrogate_mean(surrogate, place);
    return (Prediction){mean, surrogate->unit *
                                  sqrt(surrogate->variance * unexplained(surrogate, place))};
}

/* An observation that equals the mean changes no mean, so it needs no weight. */
void surrogate_assume(Surrogate *surrogate, const Point *place)
{
    surrogate_mean(surrogate, place);
    double left = unexplained(surrogate, place);
    size_t last = surrogate->count++;
    gsl_vector_set(surrogate->scratch, last, sqrt(left + LEAST_NOISE));
    gsl_matrix_set_row(surrogate->factor, last, surrogate->scratch);
    surrogate->places[last] = *place;
}

double surrogate_left_out_error(const Surrogate *surrogate, size_t observation)
{
    return surrogate->unit * gsl_vector_get(surrogate->weights, observation) /
           gsl_matrix_get(surrogate->inverse, observation, observation);
}
