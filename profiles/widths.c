#include "profiles/widths.h"

#include "base/nodes.h"

bool ranks_are_nearer(int32_t a, int32_t b, int32_t wanted)
{
    return (int64_t)MAX(a, wanted) * MIN(b, wanted) < (int64_t)MAX(b, wanted) * MIN(a, wanted);
}

/* Curves come by rank count, so among equals the earlier one, with fewer ranks, stays. */
static bool suits_better(const Curve *a, const Curve *b, int32_t ranks, int32_t cores_per_node)
{
    bool same_node = a->cores_per_node == cores_per_node;
    if (same_node != (b->cores_per_node == cores_per_node))
        return same_node;
    return ranks_are_nearer(a->ranks, b->ranks, ranks);
}

int64_t job_curve_point(const JobCurve *curve, size_t point)
{
    const Timing *timings = curve->curve->timings;
    return (int64_t)curve->base_nodes * timings[point].nodes / timings[0].nodes;
}

JobCurve job_curve(const Profile *profile, uint32_t app, Ranks ranks, int32_t cores_per_node)
{
    const Curve *best = NULL;
    const Curve *end = profile->curves + profile->curve_count;
    for (const Curve *other = profile->curves; other < end && other->app <= app; other++)
        if (other->app == app && other->threads == ranks.threads &&
            (!best || suits_better(other, best, ranks.count, cores_per_node)))
            best = other;
    if (!best || ranks.threads > cores_per_node)
        return (JobCurve){0};
    JobCurve curve = {.curve = best,
                      .measured =
                          best->ranks == ranks.count && best->cores_per_node == cores_per_node,
                      .base_nodes = ranks_nodes_needed(ranks, cores_per_node)};
    curve.most_nodes = (int32_t)MIN(job_curve_point(&curve, best->timing_count - 1), ranks.count);
    return curve;
}

double job_curve_speedup(const JobCurve *curve, int32_t nodes)
{
    const Timing *base = curve->curve->timings;
    const Timing *right = base;
    /* Both K_f are scaled by the two N, which keeps them whole. */
    int64_t wanted = (int64_t)nodes * base->nodes;
    while ((int64_t)right->nodes * curve->base_nodes < wanted)
        right++;
    int64_t short_by = (int64_t)right->nodes * curve->base_nodes - wanted;
    double at_right = base->seconds / right->seconds;
    if (!short_by)
        return at_right;
    const Timing *left = right - 1;
    double step = (double)(right->nodes - left->nodes) * curve->base_nodes;
    return at_right - (at_right - base->seconds / left->seconds) * (double)short_by / step;
}
