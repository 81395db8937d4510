#include "jobs/optimize/search.h"

#include <gsl/gsl_qrng.h>
#include <math.h>

#include "jobs/optimize/region.h"

/* An improvement below this share of the losses' spread is not worth a run near the best. */
#define NEGLIGIBLE 1e-9

enum { DRAWS_PER_TRIAL = 100, SEED_STRIDE = 100003 };

enum { WHOLE, SMOOTH, CLOSE, REGIONS };

typedef struct {
    Trials *trials;
    int64_t batch;
    size_t end; /* the count of the trials with the whole batch */
    gsl_rng *random;
    Region regions[REGIONS];
} Search;

/* Sobol's sequence. Flipping the same random bits in all its points keeps them as evenly spread. */
static bool fill_space(Search *search, int64_t seed)
{
    Trials *trials = search->trials;
    uint32_t flips[MOST_DIMENSIONS];
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)trials->space.count);
    bool whole = sobol;
    gsl_rng_set(search->random, (unsigned long)seed);
    for (size_t k = 0; k < MOST_DIMENSIONS; k++)
        flips[k] = (uint32_t)gsl_rng_get(search->random);
    /* GSL leaves out the sequence's first point, the origin. */
    Point drawn = {0};
    for (size_t left = DRAWS_PER_TRIAL * search->end; whole && left && trials->count < search->end;
         left--) {
        Point place = {0};
        for (size_t k = 0; k < trials->space.count; k++)
            place.at[k] = ldexp((uint32_t)ldexp(drawn.at[k], 32) ^ flips[k], -32);
        Point values = space_values(&trials->space, &place);
        whole = trials_have(trials, &values) || trials_add(trials, &values, search->batch);
        gsl_qrng_get(sobol, drawn.at);
    }
    gsl_qrng_free(sobol);
    return whole;
}

/* Gives 1 if the region had a new place that is worth a run, else 0; or -1. */
static int try_region(Search *search, Region *region, double least_gain)
{
    Point place;
    double gain = region_propose(region, search->random, &place);
    if (isnan(gain))
        return -1;
    Point values = space_values(region->space, &place);
    if (gain < least_gain || trials_have(search->trials, &values))
        return 0;
    for (size_t i = 0; i < REGIONS; i++)
        region_assume(&search->regions[i], &place);
    return trials_add(search->trials, &values, search->batch) ? 1 : -1;
}

/* Three runs in four refine the best, by two models that suit different functions. The fourth looks
 * for a better valley, and so do all once there is nothing left to refine. */
static bool follow_models(Search *search)
{
    static const size_t turns[] = {SMOOTH, CLOSE, SMOOTH, WHOLE};
    Trials *trials = search->trials;
    Region *regions = search->regions;
    Region *whole = &regions[WHOLE];
    size_t size = search->end - trials->count;
    bool done = region_open_whole(whole, trials, size) &&
                region_open_near(&regions[SMOOTH], trials, whole, KERNEL_GAUSSIAN, size) &&
                region_open_near(&regions[CLOSE], trials, whole, KERNEL_MATERN_5_2, size);
    for (size_t number = trials->count; done && number < search->end; number++) {
        Region *region = &regions[turns[number % COUNT_OF(turns)]];
        int added = region == whole ? 0 : try_region(search, region, NEGLIGIBLE * whole->spread);
        done = (added ? added : try_region(search, whole, 0)) >= 0;
    }
    for (size_t i = 0; i < REGIONS; i++)
        region_close(&regions[i]);
    return done;
}

int search_add_batch(Trials *trials, size_t size, int64_t seed, Error *error)
{
    Search search = {trials, trials->count ? trials->items[trials->count - 1].batch + 1 : 1,
                     trials->count + size, .random = gsl_rng_alloc(gsl_rng_mt19937)};
    if (!search.random)
        return FAIL_MEMORY(error);
    gsl_rng_set(search.random, (unsigned long)(seed + SEED_STRIDE * search.batch));
    bool has_model = trials_count_results(trials) >= search_least_results(&trials->space);
    bool whole = (!has_model || follow_models(&search)) && fill_space(&search, seed);
    gsl_rng_free(search.random);
    return whole ? 0 : FAIL_MEMORY(error);
}
