#include "workloads/models/mix.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "workloads/draws.h"

#define WEIGHT_LIMIT 1e15

const Option mix_options[] = {
    {"jobs", OPTION_INTEGER, offsetof(MixSettings, jobs), "N", "how many jobs", .preset = "100",
     .least = 1, .most = JOB_LIMIT},
    {"mean-gap", OPTION_DURATION, offsetof(MixSettings, mean_gap), "TIME",
     "the mean gap of Poisson arrivals; 0 submits every job at once", .preset = "0"},
    {"weights", OPTION_LIST, offsetof(MixSettings, weights), "APP[:RANKS]=W,...",
     .help = "how often a curve is drawn; one that is not named weighs 1"},
    {0},
};

struct Mix {
    const Profile *profile;
    size_t jobs;
    Time mean_gap;
    gsl_ran_discrete_t *chances;
    double weights[]; /* of each curve */
};

typedef struct {
    Span app;
    int64_t ranks; /* 0 for all */
    double weight;
} Weight;

static bool parse_weight(Span item, Weight *weight)
{
    const char *equals = memrchr(item.at, '=', item.size);
    if (!equals)
        return false;
    Span name = span_trim((Span){item.at, (size_t)(equals - item.at)});
    Span value = span_trim(span_after(item, (size_t)(equals + 1 - item.at)));
    const char *colon = memrchr(name.at, ':', name.size);
    size_t app_size = colon ? (size_t)(colon - name.at) : 0;
    *weight = (Weight){.app = name};
    if (colon && number_parse_integer(span_after(name, app_size + 1), &weight->ranks) == NUMBER_OK)
        weight->app.size = app_size;
    return number_parse_real(value, &weight->weight) == NUMBER_OK && weight->weight >= 0 &&
           weight->weight <= WEIGHT_LIMIT;
}

static int fail_unknown_app(const Profile *profile, Span app, Error *error)
{
    Suggestion suggestion = {.typed = app};
    for (size_t i = 0; i < profile->apps.count; i++)
        suggestion_consider(&suggestion, profile->apps.spellings[i]);
    return FAIL(error, "weights: the profile has no app '%s'; did you mean '%s'?",
                span_excerpt(app).text, span_excerpt(span_of(suggestion.nearest)).text);
}

static int apply_weight(Mix *mix, Span item, Error *error)
{
    const Profile *profile = mix->profile;
    Weight weight;
    if (!parse_weight(item, &weight))
        return FAIL(error, "weights: '%s' is not APP=W or APP:RANKS=W, with W from 0 to 10^15",
                    span_excerpt(item).text);
    uint32_t app = names_find(&profile->apps, weight.app);
    if (app == NAME_NONE)
        return fail_unknown_app(profile, weight.app, error);
    bool found = false;
    for (size_t i = 0; i < profile->curve_count; i++)
        if (profile->curves[i].app == app &&
            (!weight.ranks || profile->curves[i].ranks == weight.ranks)) {
            mix->weights[i] = weight.weight;
            found = true;
        }
    return found ? 0
                 : FAIL(error, "weights: the profile has no curve of %s with %lld ranks",
                        span_excerpt(weight.app).text, (long long)weight.ranks);
}

static int weigh_curves(Mix *mix, const StringList *items, Error *error)
{
    size_t count = mix->profile->curve_count;
    for (size_t i = 0; i < count; i++)
        mix->weights[i] = 1;
    for (size_t i = 0; i < items->count; i++)
        for (Span rest = span_of(items->items[i]); rest.size;)
            if (apply_weight(mix, span_take_item(&rest), error) < 0)
                return -1;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += mix->weights[i];
    if (total == 0)
        return FAIL(error, "weights: every curve weighs 0; at least one must be drawn");
    mix->chances = gsl_ran_discrete_preproc(count, mix->weights);
    return mix->chances ? 0 : FAIL_MEMORY(error);
}

Mix *mix_create(const MixSettings *settings, const Profile *profile, Error *error)
{
    Mix *mix = calloc(1, sizeof *mix + profile->curve_count * sizeof *mix->weights);
    if (!mix) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    mix->profile = profile;
    mix->jobs = (size_t)settings->jobs;
    mix->mean_gap = settings->mean_gap;
    if (weigh_curves(mix, &settings->weights, error) == 0)
        return mix;
    mix_destroy(mix);
    return NULL;
}

void mix_destroy(Mix *mix)
{
    if (mix && mix->chances)
        gsl_ran_discrete_free(mix->chances);
    free(mix);
}

int32_t mix_cores_per_node(const Mix *mix)
{
    int32_t common = 0;
    for (size_t i = 0; i < mix->profile->curve_count; i++) {
        int32_t cores_per_node = mix->profile->curves[i].cores_per_node;
        if (mix->weights[i] == 0)
            continue;
        if (common && common != cores_per_node)
            return 0;
        common = cores_per_node;
    }
    return common;
}

static int draw_jobs(const Mix *mix, const gsl_rng *random, Workload *workload, Error *error)
{
    Time submit = 0;
    for (size_t i = 0; i < mix->jobs; i++) {
        const Curve *curve = &mix->profile->curves[gsl_ran_discrete(random, mix->chances)];
        Time runtime = llround(curve->timings[0].seconds * SECOND);
        if (submit > TIME_LIMIT)
            return FAIL(error,
                        "the mix's arrivals pass the limit of 10^11 s; shorten the mean gap");
        Job job = {submit, runtime, runtime, curve->ranks, (JobId)i + 1};
        JobDetail detail = JOB_DETAIL_NONE;
        detail.app = curve->app;
        if (workload_add(workload, job, &detail, error) < 0)
            return -1;
        /* Drawn for a batch too, so that the gap does not change which jobs come. */
        submit += llround(gsl_ran_exponential(random, 1) * (double)mix->mean_gap);
    }
    return 0;
}

int mix_draw(const Mix *mix, int64_t seed, Workload *workload, Error *error)
{
    const Names *apps = &mix->profile->apps;
    workload->is_mix = workload->names_apps = true;
    for (size_t i = 0; i < apps->count; i++)
        if (names_add(&workload->apps, span_of(apps->spellings[i])) == NAME_NONE)
            return FAIL_MEMORY(error);
    if (workload_reserve(workload, mix->jobs, error) < 0)
        return -1;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2); /* unlike mt19937, quick to seed */
    if (!random)
        return FAIL_MEMORY(error);
    gsl_rng_set(random, draw_bits(seed, DRAW_MIX, 0) >> 32);
    int status = draw_jobs(mix, random, workload, error);
    gsl_rng_free(random);
    return status;
}
