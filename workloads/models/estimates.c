#include "workloads/models/estimates.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

#define MINUTE (60 * SECOND)
#define HEAD_PERCENT 89.0

enum { HEAD_SIZE = 20, MOST_VALUES = 565 };

typedef struct {
    Time value;
    double percent;
    size_t jobs;
} Bin;

/* The bins are by popularity until they are assigned, and the first is the largest estimate. */
typedef struct {
    Bin bins[MOST_VALUES];
    size_t count;
} Histogram;

/* K in the paper. */
static size_t distinct_values(size_t jobs)
{
    static const struct {
        double jobs, values;
    } points[] = {
        {0, 0}, {20, 10}, {200, 20}, {1000, 35}, {10000, 90}, {70000, 340}, {250000, MOST_VALUES}};
    for (size_t i = 1; i < COUNT_OF(points); i++) {
        double part = ((double)jobs - points[i - 1].jobs) / (points[i].jobs - points[i - 1].jobs);
        if (part <= 1)
            return (size_t)lround(points[i - 1].values +
                                  part * (points[i].values - points[i - 1].values));
    }
    return MOST_VALUES;
}

/* False if the value is taken, or is not below the largest. */
static bool add_value(Histogram *histogram, Time value)
{
    if (value <= 0 || value >= histogram->bins[0].value)
        return false;
    for (size_t i = 0; i < histogram->count; i++)
        if (histogram->bins[i].value == value)
            return false;
    histogram->bins[histogram->count++].value = value;
    return true;
}

/* The bins from `first` on get their ranks by chance. */
static void shuffle_ranks(Histogram *histogram, size_t first, const gsl_rng *random)
{
    if (histogram->count > first)
        gsl_ran_shuffle(random, histogram->bins + first, histogram->count - first, sizeof(Bin));
}

static void add_head_values(Histogram *histogram, Time largest)
{
    static const int favourites[] = {5,   10,  15,  20,  30,  60,  120, 180,
                                     240, 300, 360, 480, 600, 720, 1080};
    static const int units[] = {12000, 6000, 3000, 600, 300, 120, 60, 20, 10, 5};
    histogram->bins[histogram->count++].value = largest;
    for (size_t i = 0; i < COUNT_OF(favourites); i++)
        add_value(histogram, favourites[i] * MINUTE);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        Time unit = units[i] * MINUTE;
        for (Time times = largest / unit; times > 0 && histogram->count < HEAD_SIZE; times--)
            add_value(histogram, times * unit);
    }
}

static void add_head(Histogram *histogram, size_t values, Time largest, const gsl_rng *random)
{
    add_head_values(histogram, largest);
    shuffle_ranks(histogram, 1, random);
    histogram->count = MIN(histogram->count, values);
    histogram->bins[0].percent = HEAD_PERCENT;
    for (size_t rank = 2; rank <= histogram->count; rank++) {
        double percent = 14.0491 * exp(-0.177531 * (double)rank) + 0.462513;
        histogram->bins[rank - 1].percent = percent;
        histogram->bins[0].percent -= percent;
    }
}

/* A short limit may have no minute left, and then the tail is shorter. */
static void add_nearest_free_minute(Histogram *histogram, int64_t minute)
{
    for (int64_t away = 0; away <= MOST_VALUES; away++)
        if (add_value(histogram, (minute - away) * MINUTE) ||
            add_value(histogram, (minute + away) * MINUTE))
            return;
}

static void add_tail(Histogram *histogram, size_t values, Time largest, const gsl_rng *random)
{
    size_t first = histogram->count;
    double bend = 1 + 12.1039 * pow((double)values, -0.6026);
    for (size_t i = 1; i + HEAD_SIZE <= values; i++) {
        double position = (double)i / (double)(values - HEAD_SIZE);
        double part = (bend - 1) * position / (bend - position);
        add_nearest_free_minute(histogram, llround(part * (double)largest / MINUTE));
    }
    shuffle_ranks(histogram, first, random);
    double total = 0;
    for (size_t i = first; i < histogram->count; i++)
        total += histogram->bins[i].percent = pow((double)(HEAD_SIZE + 1 + i - first), -2.267);
    for (size_t i = first; i < histogram->count; i++)
        histogram->bins[i].percent *= (100 - HEAD_PERCENT) / total;
}

/* Rounding the running sum makes the counts add up. Without a tail, the head is the whole. */
static void count_jobs(Histogram *histogram, size_t jobs)
{
    double total = 0;
    for (size_t i = 0; i < histogram->count; i++)
        total += histogram->bins[i].percent;
    double sum = 0;
    size_t counted = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        sum += histogram->bins[i].percent;
        histogram->bins[i].jobs = (size_t)llround(sum / total * (double)jobs) - counted;
        counted += histogram->bins[i].jobs;
    }
}

static int compare_bins(const void *a, const void *b)
{
    return COMPARE(((const Bin *)b)->value, ((const Bin *)a)->value);
}

typedef struct {
    Time runtime;
    size_t job;
} Turn;

/* Longest first. Ties go by position, so that the result does not depend on the C library. */
static int compare_turns(const void *left, const void *right)
{
    const Turn *a = left;
    const Turn *b = right;
    return a->runtime != b->runtime ? COMPARE(b->runtime, a->runtime) : COMPARE(a->job, b->job);
}

/* The pool holds the bin of each unused estimate that is long enough. Jobs only get shorter, so
 * what has entered it stays fit. Bins and turns are longest first. */
static void assign(const Histogram *histogram, const Turn *turns, size_t count, uint16_t *pool,
                   const gsl_rng *random, Job *jobs)
{
    const Bin *bins = histogram->bins;
    size_t pooled = 0;
    uint16_t next = 0;
    for (size_t i = 0; i < count; i++) {
        for (; next < histogram->count && bins[next].value >= turns[i].runtime; next++)
            for (size_t copy = 0; copy < bins[next].jobs; copy++)
                pool[pooled++] = next;
        /* Too many long jobs: the share of the largest estimate grows by just this one. */
        if (!pooled) {
            jobs[turns[i].job].estimate = bins[0].value;
            continue;
        }
        size_t chosen = gsl_rng_uniform_int(random, pooled);
        jobs[turns[i].job].estimate = bins[pool[chosen]].value;
        pool[chosen] = pool[--pooled];
    }
}

int estimates_assign(Job *jobs, size_t count, Time largest, const gsl_rng *random, Error *error)
{
    Histogram histogram = {0};
    size_t values = distinct_values(count);
    add_head(&histogram, values, largest, random);
    add_tail(&histogram, values, largest, random);
    count_jobs(&histogram, count);
    qsort(histogram.bins, histogram.count, sizeof(Bin), compare_bins);

    Turn *turns = calloc(count, sizeof *turns);
    uint16_t *pool = calloc(count, sizeof *pool);
    int status = turns && pool ? 0 : FAIL_MEMORY(error);
    if (status == 0) {
        for (size_t i = 0; i < count; i++) {
            jobs[i].runtime = MIN(jobs[i].runtime, largest);
            turns[i] = (Turn){jobs[i].runtime, i};
        }
        qsort(turns, count, sizeof *turns, compare_turns);
        assign(&histogram, turns, count, pool, random, jobs);
    }
    free(turns);
    free(pool);
    return status;
}
