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

static double scaled(double speedup, double scale)
{
    return scale == 1 ? speedup
                      : MAX(1 + scale * (speedup - 1), MIN(speedup, LEAST_SCALED_SPEEDUP));
}

void truth_find_speedups(Truth truth, const Profile *believed, const Candidates *candidates,
                         int32_t cores_per_node, double *speedups)
{
    uint32_t app = truth.profile ? true_app(truth.profile, believed, candidates->app) : NAME_NONE;
    JobCurve curve = {0};
    if (app != NAME_NONE)
        curve = job_curve(truth.profile, app, candidates->cores, cores_per_node);
    for (size_t choice = 0; choice < candidates->count; choice++) {
        Width width = candidates->widths[choice];
        double speedup = truth.profile ? 1 : width.speedup;
        int32_t nodes = candidates_real_nodes(candidates, width.nodes);
        if (app != NAME_NONE)
            speedup = nodes <= curve.most_nodes ? job_curve_speedup(&curve, nodes)
                                                      : last_speedup(curve.curve);
        speedup = scaled(speedup, truth.scale);
        speedups[choice] =
            fabs(speedup - width.speedup) < ROUNDING * width.speedup ? width.speedup : speedup;
    }
}

typedef bool AppTest(const Profile *truth, const Profile *believed, uint32_t app);

static bool is_missing(const Profile *truth, const Profile *believed, uint32_t app)
{
    return true_app(truth, believed, app) == NAME_NONE;
}

static bool ends_sooner(const Profile *truth, const Profile *believed, uint32_t app)
{
    uint32_t twin = true_app(truth, believed, app);
    for (size_t i = 0; twin != NAME_NONE && i < believed->curve_count; i++) {
        const Curve *curve = &believed->curves[i];
        if (curve->app == app &&
            job_curve(truth, twin, curve->ranks, curve->cores_per_node).most_nodes <
                job_curve(believed, app, curve->ranks, curve->cores_per_node).most_nodes)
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
