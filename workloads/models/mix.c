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
     .help = "how often each program is drawn, as in MG=2,FT=0 (default: 1 each)"},
    {"max-ranks", OPTION_INTEGER, offsetof(MixSettings, max_ranks), "N",
     "draw no job with more ranks (default: any)", .least = 1, .most = CORE_LIMIT},
    {"limit-factor", OPTION_REAL, offsetof(MixSettings, limit_factor), "X",
     "set each job's time limit to X times its run time", .preset = "1", .least = 1, .most = 1000},
    {0},
};

/* A job that can be drawn: a curve, or a case of a pair table. */
typedef struct {
    uint32_t app;
    int32_t ranks, cores_per_node;
    Time runtime;
    int32_t threads;
} Kind;

struct Mix {
    MixSettings settings;
    const Names *apps;
    const char *source, *kind_name; /* for messages */
    Kind *kinds;
    double *weights; /* of each kind */
    size_t kind_count;
    gsl_ran_discrete_t *chances;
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

static int fail_unknown_app(const Mix *mix, Span app, Error *error)
{
    Suggestion suggestion = {.typed = app};
    for (size_t i = 0; i < mix->apps->count; i++)
        suggestion_consider(&suggestion, mix->apps->spellings[i]);
    return FAIL(error, "weights: the %s has no app '%s'; did you mean '%s'?", mix->source,
                span_excerpt(app).text, span_excerpt(span_of(suggestion.nearest)).text);
}

static int apply_weight(Mix *mix, Span item, Error *error)
{
    Weight weight;
    if (!parse_weight(item, &weight))
        return FAIL(error, "weights: '%s' is not APP=W or APP:RANKS=W, with W from 0 to 10^15",
                    span_excerpt(item).text);
    uint32_t app = names_find(mix->apps, weight.app);
    if (app == NAME_NONE)
        return fail_unknown_app(mix, weight.app, error);
    bool found = false;
    for (size_t i = 0; i < mix->kind_count; i++)
        if (mix->kinds[i].app == app && (!weight.ranks || mix->kinds[i].ranks == weight.ranks)) {
            mix->weights[i] = weight.weight;
            found = true;
        }
    return found ? 0
                 : FAIL(error, "weights: the %s has no %s of %s with %lld ranks", mix->source,
                        mix->kind_name, span_excerpt(weight.app).text, (long long)weight.ranks);
}

static int leave_out_wide_kinds(Mix *mix, Error *error)
{
    int64_t most = mix->settings.max_ranks;
    int32_t fewest = INT32_MAX;
    for (size_t i = 0; i < mix->kind_count; i++) {
        if (mix->weights[i] > 0)
            fewest = MIN(fewest, mix->kinds[i].ranks);
        if (most && mix->kinds[i].ranks > most)
            mix->weights[i] = 0;
    }
    if (fewest == INT32_MAX)
        return FAIL(error, "weights: every %s weighs 0; at least one must be drawn",
                    mix->kind_name);
    if (most && fewest > most)
        return FAIL(error, "no %s has at most %lld ranks; the smallest has %d", mix->kind_name,
                    (long long)most, fewest);
    return 0;
}

static int weigh_kinds(Mix *mix, const StringList *items, Error *error)
{
    for (size_t i = 0; i < mix->kind_count; i++)
        mix->weights[i] = 1;
    for (size_t i = 0; i < items->count; i++)
        for (Span rest = span_of(items->items[i]); rest.size;)
            if (apply_weight(mix, span_take_item(&rest), error) < 0)
                return -1;
    if (leave_out_wide_kinds(mix, error) < 0)
        return -1;
    mix->chances = gsl_ran_discrete_preproc(mix->kind_count, mix->weights);
    return mix->chances ? 0 : FAIL_MEMORY(error);
}

static Kind kind_of_curve(const Curve *curve)
{
    return (Kind){curve->app, curve->ranks, curve->cores_per_node,
                  llround(curve->timings[0].seconds * SECOND), curve->threads};
}

static Kind kind_of_case(const PairTable *table, const PairCase *drawn)
{
    return (Kind){drawn->program, drawn->ranks, table->cores_per_node, drawn->compact, 1};
}

static int list_kinds(Mix *mix, MixSource source, Error *error)
{
    const PairTable *pairs = source.pairs && source.pairs->case_count ? source.pairs : NULL;
    mix->apps = pairs ? &pairs->programs : &source.profile->apps;
    mix->source = pairs ? "pair table" : "profile";
    mix->kind_name = pairs ? "case" : "curve";
    mix->kind_count = pairs ? pairs->case_count : source.profile->curve_count;
    mix->kinds = calloc(mix->kind_count + 1, sizeof *mix->kinds);
    mix->weights = calloc(mix->kind_count + 1, sizeof *mix->weights);
    if (!mix->kinds || !mix->weights)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < mix->kind_count; i++)
        mix->kinds[i] = pairs ? kind_of_case(pairs, &pairs->cases[i])
                              : kind_of_curve(&source.profile->curves[i]);
    return 0;
}

Mix *mix_create(const MixSettings *settings, MixSource source, Error *error)
{
    Mix *mix = calloc(1, sizeof *mix);
    if (!mix) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    mix->settings = *settings;
    if (list_kinds(mix, source, error) == 0 && weigh_kinds(mix, &settings->weights, error) == 0)
        return mix;
    mix_destroy(mix);
    return NULL;
}

void mix_destroy(Mix *mix)
{
    if (!mix)
        return;
    if (mix->chances)
        gsl_ran_discrete_free(mix->chances);
    free(mix->kinds);
    free(mix->weights);
    free(mix);
}

int32_t mix_cores_per_node(const Mix *mix)
{
    int32_t common = 0;
    for (size_t i = 0; i < mix->kind_count; i++) {
        int32_t cores_per_node = mix->kinds[i].cores_per_node;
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
    for (size_t i = 0; i < (size_t)mix->settings.jobs; i++) {
        const Kind *kind = &mix->kinds[gsl_ran_discrete(random, mix->chances)];
        double slack = (double)kind->runtime * MAX(mix->settings.limit_factor - 1, 0);
        Time estimate = kind->runtime + llround(MIN(slack, (double)(TIME_LIMIT - kind->runtime)));
        if (submit > TIME_LIMIT)
            return FAIL(error,
                        "the mix's arrivals pass the limit of 10^11 s; shorten the mean gap");
        Job job = {submit, kind->runtime, estimate, kind->ranks * kind->threads, (JobId)i + 1};
        JobDetail detail = JOB_DETAIL_NONE;
        detail.app = kind->app;
        if (kind->threads > 1 &&
            !workload_add_extra(workload, (JobSizes){.hybrid = {kind->ranks, kind->threads}},
                                &detail))
            return FAIL_MEMORY(error);
        if (workload_add(workload, job, &detail, error) < 0)
            return -1;
        /* Drawn for a batch too, so that the gap does not change which jobs come. */
        submit += llround(gsl_ran_exponential(random, 1) * (double)mix->settings.mean_gap);
    }
    return 0;
}

int mix_draw(const Mix *mix, int64_t seed, Workload *workload, Error *error)
{
    const Names *apps = mix->apps;
    workload->is_mix = workload->names_apps = true;
    for (size_t i = 0; i < apps->count; i++)
        if (names_add(&workload->apps, span_of(apps->spellings[i])) == NAME_NONE)
            return FAIL_MEMORY(error);
    if (workload_reserve(workload, (size_t)mix->settings.jobs, error) < 0)
        return -1;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2); /* unlike mt19937, quick to seed */
    if (!random)
        return FAIL_MEMORY(error);
    gsl_rng_set(random, draw_bits(seed, DRAW_MIX, 0) >> 32);
    int status = draw_jobs(mix, random, workload, error);
    gsl_rng_free(random);
    return status;
}
