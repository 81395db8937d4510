#include "policies/fragment/truth.h"

#include <math.h>

/* A negative scale slows a job down tenfold at most. */
#define LEAST_SCALED_SPEEDUP 0.1
/* Speed-ups that are equal on paper differ by less than this share in floating point. */
#define ROUNDING 1e-12

enum { MOST_APPS_NAMED = 10 };

static uint32_t true_app(const Profile *truth, const Profile *believed, uint32_t app)
{
    return names_find(&truth->apps, span_of(believed->apps.spellings[app]));
}

static double last_speedup(const Curve *curve)
{
    return curve->timings[0].seconds / curve->timings[curve->timing_count - 1].seconds;
}

double truth_scaled(double speedup, double scale)
{
    return scale == 1 ? speedup
                      : MAX(1 + scale * (speedup - 1), MIN(speedup, LEAST_SCALED_SPEEDUP));
}

double truth_speedup(Truth truth, const Profile *believed, const Candidates *candidates,
                     int32_t cores_per_node, Width width)
{
    uint32_t app = truth.profile ? true_app(truth.profile, believed, candidates->app) : NAME_NONE;
    JobCurve curve = {0};
    if (app != NAME_NONE)
        curve = job_curve(truth.profile, app, candidates->ranks, cores_per_node);
    double speedup = truth.profile ? 1 : width.speedup;
    int32_t nodes = candidates_real_nodes(candidates, width.nodes);
    if (curve.curve)
        speedup = nodes <= curve.most_nodes ? job_curve_speedup(&curve, nodes)
                                            : last_speedup(curve.curve);
    speedup = truth_scaled(speedup, truth.scale);
    return fabs(speedup - width.speedup) < ROUNDING * width.speedup ? width.speedup : speedup;
}

typedef bool AppTest(const Profile *truth, const Profile *believed, uint32_t app);

static bool is_missing(const Profile *truth, const Profile *believed, uint32_t app)
{
    return true_app(truth, believed, app) == NAME_NONE;
}

static bool lacks_threads(const Profile *truth, const Profile *believed, uint32_t app)
{
    uint32_t twin = true_app(truth, believed, app);
    for (size_t i = 0; twin != NAME_NONE && i < believed->curve_count; i++)
        if (believed->curves[i].app == app &&
            !profile_has_curve(truth, twin, believed->curves[i].threads))
            return true;
    return false;
}

static bool ends_sooner(const Profile *truth, const Profile *believed, uint32_t app)
{
    uint32_t twin = true_app(truth, believed, app);
    for (size_t i = 0; twin != NAME_NONE && i < believed->curve_count; i++) {
        const Curve *curve = &believed->curves[i];
        if (curve->app == app && profile_has_curve(truth, twin, curve->threads) &&
            job_curve(truth, twin, curve_ranks(curve), curve->cores_per_node).most_nodes <
                job_curve(believed, app, curve_ranks(curve), curve->cores_per_node).most_nodes)
            return true;
    }
    return false;
}

typedef struct {
    AppTest *holds;
    const char *before, *after; /* the apps' names */
} Gap;

void truth_add_warnings(Text *warnings, const Profile *truth, const char *path,
                        const Profile *believed)
{
    static const Gap gaps[] = {
        {is_missing, "has no curve for", "such jobs gain nothing from extra nodes"},
        {lacks_threads, "lacks some thread counts of", "jobs with those gain nothing"},
        {ends_sooner, "lacks the widest widths of", "past its last width a job gains no more"}};
    for (const Gap *gap = gaps; gap < gaps + COUNT_OF(gaps); gap++) {
        size_t count = 0;
        for (uint32_t app = 0; app < believed->apps.count; app++) {
            if (!gap->holds(truth, believed, app) || ++count > MOST_APPS_NAMED)
                continue;
            if (count == 1)
                text_format(warnings, "%s: the true profile %s", path, gap->before);
            text_format(warnings, "%s '%s'", count > 1 ? "," : "",
                        span_excerpt(span_of(believed->apps.spellings[app])).text);
        }
        if (count > MOST_APPS_NAMED)
            text_format(warnings, " and %zu more", count - MOST_APPS_NAMED);
        if (count)
            text_format(warnings, ", so %s\n", gap->after);
    }
}

uint32_t truth_find_case(const PairTable *truth, const PairTable *believed, uint32_t of_case)
{
    const PairCase *found = &believed->cases[of_case];
    return pair_table_find(truth, span_of(believed->programs.spellings[found->program]),
                           found->ranks);
}

static bool has_pair(const PairTable *truth, uint32_t of_case, uint32_t partner)
{
    return of_case != CASE_NONE && partner != CASE_NONE && pair_speed(truth, of_case, partner) > 0;
}

double truth_pair_speed(const PairTable *truth, uint32_t of_case, uint32_t partner)
{
    return has_pair(truth, of_case, partner) ? pair_speed(truth, of_case, partner) : 1;
}

void truth_add_pair_warning(Text *warnings, const PairTable *truth, const PairTable *believed)
{
    uint32_t twins[PAIR_CASE_LIMIT];
    size_t missing = 0;
    for (uint32_t own = 0; own < believed->case_count; own++) {
        twins[own] = truth_find_case(truth, believed, own);
        for (uint32_t partner = 0; partner <= own; partner++) {
            if (!has_pair(believed, own, partner) || has_pair(truth, twins[own], twins[partner]) ||
                missing++)
                continue;
            text_format(warnings, "%s: the true table lacks ", truth->file);
            pair_case_add_name(warnings, believed, own);
            text_add(warnings, " beside ");
            pair_case_add_name(warnings, believed, partner);
        }
    }
    if (missing > 1)
        text_format(warnings, " and %zu more", missing - 1);
    if (missing)
        text_add(warnings, ", so such pairs run as fast as compact\n");
}
