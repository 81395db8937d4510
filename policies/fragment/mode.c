#include "policies/fragment/mode.h"

#include <stdlib.h>

#include "resources/admissible.h"

enum { FIRST_SLOTS = 32 };

/* Where the candidate widths are, or would go. */
static Candidates **slot_for(const Widening *widening, uint32_t app, int32_t cores, int32_t most)
{
    size_t at =
        ((uint64_t)(app + (uint32_t)most) << 32 | (uint32_t)cores) * UINT64_C(0x9E3779B97F4A7C15) >>
        36;
    for (;; at++) {
        Candidates **slot = &widening->known[at & (widening->slot_count - 1)];
        if (!*slot ||
            ((*slot)->cores == cores && (*slot)->app == app && (*slot)->most_nodes == most))
            return slot;
    }
}

static bool double_slots(Widening *widening)
{
    Widening grown = {.slot_count = MAX(2 * widening->slot_count, FIRST_SLOTS)};
    if (!(grown.known = calloc(grown.slot_count, sizeof(Candidates *))))
        return false;
    for (size_t i = 0; i < widening->slot_count; i++)
        if (widening->known[i])
            *slot_for(&grown, widening->known[i]->app, widening->known[i]->cores,
                      widening->known[i]->most_nodes) = widening->known[i];
    free(widening->known);
    widening->known = grown.known;
    widening->slot_count = grown.slot_count;
    return true;
}

static uint32_t app_of(const Widening *widening, RequestId request)
{
    size_t job = widening->schedule->requests[request].job;
    return widening->assignment->picked[job] ? assignment_app(widening->assignment, job)
                                             : NAME_NONE;
}

int32_t widening_most_nodes(const Widening *widening, RequestId request)
{
    int32_t most = widening->settings.rule.most_nodes;
    if (!widening->site)
        return most;
    int32_t allowed = site_most_nodes(widening->site, widening->schedule->requests[request].job);
    return MIN(most, allowed);
}

/* A log's jobs come in few sizes, so each list serves many. NULL when memory ran out. */
static const Candidates *find_or_add(Widening *widening, uint32_t app, RequestId request)
{
    int32_t cores = schedule_job(widening->schedule, request)->cores;
    WidthRule rule = widening->settings.rule;
    rule.most_nodes = widening_most_nodes(widening, request);
    if (2 * widening->known_count >= widening->slot_count && !double_slots(widening))
        return NULL;
    Candidates **slot = slot_for(widening, app, cores, rule.most_nodes);
    if (*slot)
        return *slot;
    JobCurve curve = job_curve(widening->assignment->profile, app, cores,
                               widening->schedule->machine.cores_per_node);
    if (!(*slot = candidates_create(curve, rule)))
        return NULL;
    (*slot)->app = app;
    (*slot)->cores = cores;
    (*slot)->most_nodes = rule.most_nodes;
    widening->known_count++;
    return *slot;
}

double widening_real_speedup(const Widening *widening, Width width)
{
    double scale = widening->settings.scale;
    return scale == 1 ? width.speedup : 1 + scale * (width.speedup - 1);
}

static Wide least_area(const Widening *widening, const Candidates *candidates, Time runtime)
{
    Width best = {candidates->widths[0].nodes, 1};
    for (size_t choice = 1; choice < candidates->count; choice++) {
        Width width = {candidates->widths[choice].nodes,
                       widening_real_speedup(widening, candidates->widths[choice])};
        if (width.nodes * best.speedup < best.nodes * width.speedup)
            best = width;
    }
    return (Wide)time_shortened(runtime, best.speedup) * best.nodes;
}

int widening_init(Widening *widening, Error *error)
{
    Schedule *schedule = widening->schedule;
    schedule->may_be_widened = true;
    for (RequestId i = 0; i < schedule->count; i++) {
        const Request *request = &schedule->requests[i];
        Wide area = (Wide)schedule->runtimes[i] * request->nodes;
        uint32_t app = app_of(widening, i);
        const Candidates *candidates = app == NAME_NONE ? NULL : find_or_add(widening, app, i);
        if (app != NAME_NONE && !candidates)
            return FAIL_MEMORY(error);
        schedule->base_area += area;
        schedule->least_area +=
            candidates ? least_area(widening, candidates, schedule->runtimes[i]) : area;
    }
    return 0;
}

void widening_free(Widening *widening)
{
    for (size_t i = 0; i < widening->slot_count; i++)
        free(widening->known[i]);
    free(widening->known);
    widening->known = NULL;
    widening->slot_count = 0;
}

const Candidates *widening_candidates(const Widening *widening, RequestId request)
{
    uint32_t app = app_of(widening, request);
    return app == NAME_NONE
               ? NULL
               : *slot_for(widening, app, schedule_job(widening->schedule, request)->cores,
                           widening_most_nodes(widening, request));
}

/* A curve marks the request as widened, so that a site gives it the nodes and not only its cores.
 */
static SimJob job_at(SimJob base, const Candidates *candidates, Width width)
{
    base.request.curve = candidates->curve.measured ? CURVE_MEASURED : CURVE_TRANSFERRED;
    base.request.nodes = width.nodes;
    base.runtime = time_shortened(base.runtime, width.speedup);
    base.request.estimate = time_shortened(base.request.estimate, width.speedup);
    return base;
}

SimJob job_at_choice(SimJob base, const Candidates *candidates, size_t choice)
{
    return choice ? job_at(base, candidates, candidates->widths[choice]) : base;
}

SimJob widening_realise(Widening *widening, RequestId request, SimJob base, size_t choice)
{
    if (!choice)
        return base;
    const Candidates *candidates = widening_candidates(widening, request);
    Width width = {candidates->widths[choice].nodes,
                   widening_real_speedup(widening, candidates->widths[choice])};
    SimJob real = job_at(base, candidates, width);
    if (assignment_is_random(widening->assignment))
        real.request.curve = CURVE_RANDOM;
    if (widening->schedule->speedups)
        widening->schedule->speedups[request] = width.speedup;
    return real;
}
