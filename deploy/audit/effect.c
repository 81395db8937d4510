/* If widening divides each time by s, then the widened times, multiplied by s, are like the
 * controls'. The interval holds each s at which a randomisation test cannot tell them apart. */
#include "deploy/audit/effect.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In the logarithm: a time counts as at most twice, and at least half, its block's median. */
#define CLIP M_LN2
#define FARTHEST (2 * M_LN10) /* speed-ups are sought from 1/100 to 100 */
#define PRECISION 1e-6
#define Z_95 1.959963984540054
#define Z_NONE 1e-4 /* steps over a stretch on which the arms are just alike */
#define LEAST_SPREAD \
    1e-18 /* of a variance, so that rounding errors do not count as a difference \
           */

typedef struct {
    Observation *observations;
    size_t count;
    double *values, *sorted; /* of one block's submissions */
    bool *are_widened;
} Sample;

/* The widened submissions' excess, with its variance if both arms spread alike, and if not. */
typedef struct {
    double sum, pooled, separate;
} Score;

static size_t block_end(const Observation *observations, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && observations[end].block == observations[first].block)
        end++;
    return end;
}

static size_t submission_end(const Observation *observations, size_t first, size_t count)
{
    size_t end = first;
    while (end < count && observations[end].submission == observations[first].submission)
        end++;
    return end;
}

/* Submissions: the controls, and then the widened. */
static void count_arms(const Observation *block, size_t count, int64_t arms[2])
{
    arms[0] = arms[1] = 0;
    for (size_t i = 0; i < count; i = submission_end(block, i, count))
        arms[block[i].is_widened]++;
}

static void keep_mixed_blocks(Sample *sample, int64_t totals[2])
{
    size_t kept = 0;
    totals[0] = totals[1] = 0;
    for (size_t first = 0, end; first < sample->count; first = end) {
        int64_t arms[2];
        end = block_end(sample->observations, first, sample->count);
        count_arms(sample->observations + first, end - first, arms);
        if (!arms[0] || !arms[1])
            continue;
        memmove(sample->observations + kept, sample->observations + first,
                (end - first) * sizeof(Observation));
        kept += end - first;
        totals[0] += arms[0];
        totals[1] += arms[1];
    }
    sample->count = kept;
}

static double shifted(const Observation *observation, double shift)
{
    return observation->value + (observation->is_widened ? shift : 0);
}

/* Gives each submission the mean of its runs, and their count. Beyond the lowest cut, times are
 * known for one arm at best, so all are cut there. */
static size_t gather(const Sample *sample, const Observation *block, size_t count, double shift)
{
    double cap = INFINITY;
    size_t submissions = 0;
    for (size_t i = 0; i < count; i++)
        cap = block[i].is_cut ? MIN(cap, shifted(&block[i], shift)) : cap;
    for (size_t first = 0, end; first < count; first = end) {
        double sum = 0;
        end = submission_end(block, first, count);
        for (size_t i = first; i < end; i++)
            sum += MIN(shifted(&block[i], shift), cap);
        sample->are_widened[submissions] = block[first].is_widened;
        sample->values[submissions++] = sum / (double)(end - first);
    }
    return submissions;
}

static void add_block(Score *score, const Sample *sample, size_t count, double clip)
{
    double *values = sample->values;
    double median =
        gsl_stats_median(memcpy(sample->sorted, values, count * sizeof *values), 1, count);
    double mean = 0;
    double share = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = MAX(MIN(values[i] - median, clip), -clip);
        mean += values[i] / (double)count;
        share += sample->are_widened[i] / (double)count;
    }
    double freedom = (double)count / (double)(count - 1);
    for (size_t i = 0; i < count; i++) {
        double residual = values[i] - mean;
        double term = (sample->are_widened[i] - share) * residual;
        score->sum += term;
        score->pooled += share * (1 - share) * residual * residual * freedom;
        score->separate += term * term * freedom;
    }
}

static Score score_at(const Sample *sample, double shift, double clip)
{
    Score score = {0, LEAST_SPREAD, LEAST_SPREAD};
    for (size_t first = 0, end; first < sample->count; first = end) {
        end = block_end(sample->observations, first, sample->count);
        add_block(&score, sample, gather(sample, sample->observations + first, end - first, shift),
                  clip);
    }
    return score;
}

/* It grows with the shift. The larger variance guards against a few controls that spread more. */
static double z_at(const Sample *sample, double shift)
{
    Score score = score_at(sample, shift, CLIP);
    return score.sum / sqrt(MAX(score.pooled, score.separate));
}

/* The shift at which z is reached, between two; NAN if it is not. */
static double solve(const Sample *sample, double z, double below, double above)
{
    if (z < 0 ? z_at(sample, below) >= z : z_at(sample, above) <= z)
        return NAN;
    while (above - below > PRECISION) {
        double middle = (below + above) / 2;
        *(z_at(sample, middle) < z ? &below : &above) = middle;
    }
    return (below + above) / 2;
}

/* Sets the means, and gives the error that whole seconds may leave in the logarithm of the
 * speed-up however many runs there are: half a tick in each arm. */
static double weigh(const Sample *sample, Effect *effect)
{
    double total = 0;
    double promised = 0;
    double cores[2] = {0};
    double ticks[2] = {0};
    const Observation *all = sample->observations;
    for (size_t block = 0, last; block < sample->count; block = last) {
        int64_t arms[2];
        last = block_end(all, block, sample->count);
        count_arms(all + block, last - block, arms);
        double weight = (double)arms[0] * (double)arms[1] / (double)(arms[0] + arms[1]);
        total += weight;
        for (size_t first = block, end; first < last; first = end) {
            end = submission_end(all, first, last);
            for (const Observation *run = all + first; run < all + end; run++) {
                double part = weight / (double)arms[run->is_widened] / (double)(end - first);
                promised += run->is_widened ? part * run->log_promised : 0;
                cores[run->is_widened] += part * run->log_cores;
                ticks[run->is_widened] += part * log(run->tick);
            }
        }
    }
    effect->promised = exp(promised / total);
    effect->core_ratio = exp((cores[1] - cores[0]) / total);
    return hypot(exp(ticks[0] / total), exp(ticks[1] / total)) / 2;
}

static void find_interval(const Sample *sample, double clock_error, Effect *effect)
{
    double middle =
        (solve(sample, -Z_NONE, -FARTHEST, FARTHEST) + solve(sample, Z_NONE, -FARTHEST, FARTHEST)) /
        2;
    bool is_open = isnan(middle);
    double low = solve(sample, -Z_95, -FARTHEST, is_open ? FARTHEST : middle);
    double high = solve(sample, Z_95, is_open ? -FARTHEST : middle, FARTHEST);
    effect->low = exp(is_open ? low - clock_error : middle - hypot(middle - low, clock_error));
    effect->high = exp(is_open ? high + clock_error : middle + hypot(high - middle, clock_error));
    effect->speedup = isnan(low) || isnan(high) ? NAN : exp(middle);
}

/* 1 if there is enough to compare, and then the caller frees `values`; else 0, or -1. */
static int prepare(Sample *sample, int64_t arms[2], Error *error)
{
    keep_mixed_blocks(sample, arms);
    if (MIN(arms[0], arms[1]) < FEWEST_IN_ARM)
        return 0;
    sample->values = calloc(sample->count + 1, 2 * sizeof(double) + sizeof(bool));
    if (!sample->values)
        return FAIL_MEMORY(error);
    sample->sorted = sample->values + sample->count;
    sample->are_widened = (bool *)(sample->sorted + sample->count);
    return 1;
}

int effect_estimate(Observation *observations, size_t count, Effect *effect, Error *error)
{
    Sample sample = {observations, .count = count};
    int64_t arms[2];
    int status = prepare(&sample, arms, error);
    *effect = (Effect){arms[1], arms[0], NAN, NAN, NAN, NAN, NAN};
    if (status <= 0)
        return status;
    find_interval(&sample, weigh(&sample, effect), effect);
    free(sample.values);
    return 0;
}

int effect_test_excess(Observation *observations, size_t count, double *p_value, Error *error)
{
    Sample sample = {observations, .count = count};
    int status = prepare(&sample, (int64_t[2]){0}, error);
    *p_value = NAN;
    if (status <= 0)
        return status;
    Score score = score_at(&sample, 0, INFINITY);
    /* Counts move in steps of one, so half of one is taken off. */
    *p_value = gsl_cdf_ugaussian_Q((score.sum - 0.5) / sqrt(score.pooled));
    free(sample.values);
    return 0;
}
