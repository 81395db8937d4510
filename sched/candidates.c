#include "sched/candidates.h"

#include <stdlib.h>

/* Efficiencies that are equal on paper differ by less than this in floating point. */
#define ROUNDING 1e-12

enum { ALL_UP_TO = 64, EVEN_SAMPLES = 32, WIDTHS_A_POINT = 4 };

static double efficiency_at(const Candidates *candidates, int64_t nodes)
{
    return job_curve_speedup(&candidates->curve, (int32_t)nodes) -
           (double)nodes / candidates->footprint.real_nodes;
}

static void add_width(Candidates *candidates, int64_t nodes)
{
    const JobCurve *curve = &candidates->curve;
    if (nodes <= curve->base_nodes || nodes > curve->most_nodes)
        return;
    Width width = {(int32_t)nodes * candidates->footprint.node_size,
                   job_curve_speedup(curve, (int32_t)nodes)};
    if (width.speedup > 1)
        candidates->widths[candidates->count++] = width;
}

/* Between two measured points E is linear, so it passes the threshold once at most. */
static void add_crossing(Candidates *candidates, int64_t low, int64_t high, double threshold)
{
    if (low >= high)
        return;
    bool starts_above = efficiency_at(candidates, low) > threshold + ROUNDING;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        *((efficiency_at(candidates, middle) > threshold + ROUNDING) == starts_above ? &low
                                                                                     : &high) =
            middle;
    }
    add_width(candidates, low);
    add_width(candidates, high);
}

static int by_nodes(const void *a, const void *b)
{
    return COMPARE(((const Width *)a)->nodes, ((const Width *)b)->nodes);
}

static void add_sample(Candidates *candidates, double threshold)
{
    const JobCurve *curve = &candidates->curve;
    int64_t extra = curve->most_nodes - curve->base_nodes;
    for (int64_t i = 1; i <= EVEN_SAMPLES; i++)
        add_width(candidates, curve->base_nodes + extra * i / EVEN_SAMPLES);
    for (int64_t few = 1; few < extra; few *= 2)
        add_width(candidates, curve->base_nodes + few);
    for (size_t point = 1; point < curve->curve->timing_count; point++) {
        int64_t low = job_curve_point(curve, point - 1) + 1;
        int64_t high = MIN(job_curve_point(curve, point), curve->most_nodes);
        add_width(candidates, low);
        add_width(candidates, high);
        add_crossing(candidates, low, high, threshold);
    }
    qsort(candidates->widths, candidates->count, sizeof(Width), by_nodes);
    size_t kept = 1;
    for (size_t i = 1; i < candidates->count; i++)
        if (candidates->widths[i].nodes > candidates->widths[kept - 1].nodes)
            candidates->widths[kept++] = candidates->widths[i];
    candidates->count = kept;
}

Candidates *candidates_create(JobCurve curve, Footprint footprint, WidthRule rule)
{
    size_t points = curve.curve->timing_count;
    curve.most_nodes =
        MAX(MIN(curve.most_nodes, rule.most_nodes / footprint.node_size), curve.base_nodes);
    size_t widths = (size_t)(curve.most_nodes - curve.base_nodes) + 1;
    bool samples = !curve.measured && widths > ALL_UP_TO;
    size_t capacity =
        samples ? ALL_UP_TO + WIDTHS_A_POINT * points : MIN(widths, MAX(points, ALL_UP_TO));
    Candidates *candidates = malloc(sizeof *candidates + capacity * sizeof(Width));
    if (!candidates)
        return NULL;
    *candidates = (Candidates){.curve = curve, .footprint = footprint, .belief = 1, .count = 1};
    candidates->widths[0] = (Width){footprint.request, 1};
    if (samples)
        add_sample(candidates, rule.least_efficiency);
    for (size_t i = 1; !samples && i < (curve.measured ? points : widths); i++)
        add_width(candidates,
                  curve.measured ? job_curve_point(&curve, i) : curve.base_nodes + (int64_t)i);
    return candidates;
}

double candidates_profile_speedup(const Candidates *candidates, int32_t nodes)
{
    return job_curve_speedup(&candidates->curve, candidates_real_nodes(candidates, nodes));
}

double candidates_speedup(const Candidates *candidates, int32_t nodes)
{
    double speedup = candidates_profile_speedup(candidates, nodes);
    return candidates->belief == 1 ? speedup : 1 + candidates->belief * (speedup - 1);
}

void candidates_believe(Candidates *candidates, double belief)
{
    if (belief == candidates->belief)
        return;
    candidates->belief = belief;
    for (Width *width = candidates->widths + 1; width < candidates->widths + candidates->count;
         width++)
        width->speedup = candidates_speedup(candidates, width->nodes);
}

double candidates_efficiency(const Candidates *candidates, size_t choice)
{
    Width width = candidates->widths[choice];
    return width.speedup -
           candidates_real_nodes(candidates, width.nodes) / candidates->footprint.real_nodes;
}

bool candidates_allows(const Candidates *candidates, size_t choice, WidthRule rule)
{
    return candidates->widths[choice].nodes <= rule.most_nodes &&
           candidates_efficiency(candidates, choice) > rule.least_efficiency + ROUNDING;
}

size_t candidates_pick(const Candidates *candidates, WidthRule rule)
{
    size_t picked = 0;
    for (size_t choice = 1; choice < candidates->count; choice++)
        if (candidates_allows(candidates, choice, rule) &&
            (!picked || rule.pick == PICK_WIDEST ||
             (rule.pick == PICK_BEST && candidates_efficiency(candidates, choice) >
                                            candidates_efficiency(candidates, picked) + ROUNDING)))
            picked = choice;
    return picked;
}
