#include "policies/fragment/mode.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 32 };

/* Where the ladder is, or would go. */
static Ladder **slot_for(const Widening *widening, uint32_t app, int32_t cores)
{
    size_t at = ((uint64_t)app << 32 | (uint32_t)cores) * UINT64_C(0x9E3779B97F4A7C15) >> 36;
    for (;; at++) {
        Ladder **slot = &widening->ladders[at & (widening->slot_count - 1)];
        if (!*slot || ((*slot)->cores == cores && (*slot)->app == app))
            return slot;
    }
}

static bool double_slots(Widening *widening)
{
    Widening grown = {.slot_count = MAX(2 * widening->slot_count, FIRST_SLOTS)};
    if (!(grown.ladders = calloc(grown.slot_count, sizeof(Ladder *))))
        return false;
    for (size_t i = 0; i < widening->slot_count; i++)
        if (widening->ladders[i])
            *slot_for(&grown, widening->ladders[i]->app, widening->ladders[i]->cores) =
                widening->ladders[i];
    free(widening->ladders);
    widening->ladders = grown.ladders;
    widening->slot_count = grown.slot_count;
    return true;
}

static uint32_t app_of(const Widening *widening, RequestId request)
{
    size_t job = widening->schedule->requests[request].job;
    return widening->assignment->picked[job] ? assignment_app(widening->assignment, job)
                                             : NAME_NONE;
}

/* A log's jobs come in few sizes, so each ladder serves many. NULL when memory ran out. */
static const Ladder *find_or_add(Widening *widening, uint32_t app, int32_t cores)
{
    if (2 * widening->ladder_count >= widening->slot_count && !double_slots(widening))
        return NULL;
    Ladder **slot = slot_for(widening, app, cores);
    if (*slot)
        return *slot;
    JobCurve curve = job_curve(widening->assignment->profile, app, cores,
                               widening->schedule->machine.cores_per_node);
    if (!(*slot = ladder_create(curve, widening->settings.rule)))
        return NULL;
    (*slot)->app = app;
    (*slot)->cores = cores;
    widening->ladder_count++;
    return *slot;
}

double widening_real_speedup(const Widening *widening, Width width)
{
    double scale = widening->settings.scale;
    return scale == 1 ? width.speedup : 1 + scale * (width.speedup - 1);
}

static Wide least_area(const Widening *widening, const Ladder *ladder, Time runtime)
{
    Width best = {ladder->rungs[0].nodes, 1};
    for (size_t rung = 1; rung < ladder->count; rung++) {
        Width width = {ladder->rungs[rung].nodes,
                       widening_real_speedup(widening, ladder->rungs[rung])};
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
        const Ladder *ladder =
            app == NAME_NONE ? NULL : find_or_add(widening, app, schedule_job(schedule, i)->cores);
        if (app != NAME_NONE && !ladder)
            return FAIL_MEMORY(error);
        schedule->base_area += area;
        schedule->least_area += ladder ? least_area(widening, ladder, schedule->runtimes[i]) : area;
    }
    return 0;
}

void widening_free(Widening *widening)
{
    for (size_t i = 0; i < widening->slot_count; i++)
        free(widening->ladders[i]);
    free(widening->ladders);
    widening->ladders = NULL;
    widening->slot_count = 0;
}

const Ladder *widening_ladder(const Widening *widening, RequestId request)
{
    uint32_t app = app_of(widening, request);
    return app == NAME_NONE
               ? NULL
               : *slot_for(widening, app, schedule_job(widening->schedule, request)->cores);
}

static SimJob job_at(SimJob base, Width width)
{
    base.request.nodes = width.nodes;
    base.runtime = time_shortened(base.runtime, width.speedup);
    base.request.estimate = time_shortened(base.request.estimate, width.speedup);
    return base;
}

SimJob job_on_rung(SimJob base, const Ladder *ladder, size_t rung)
{
    return rung ? job_at(base, ladder->rungs[rung]) : base;
}

SimJob widening_realise(Widening *widening, RequestId request, SimJob base, size_t rung)
{
    if (!rung)
        return base;
    const Ladder *ladder = widening_ladder(widening, request);
    Width width = {ladder->rungs[rung].nodes, widening_real_speedup(widening, ladder->rungs[rung])};
    SimJob real = job_at(base, width);
    if (assignment_deals(widening->assignment))
        real.request.curve = CURVE_DEALT;
    else
        real.request.curve = ladder->curve.measured ? CURVE_MEASURED : CURVE_TRANSFERRED;
    if (widening->schedule->speedups)
        widening->schedule->speedups[request] = width.speedup;
    return real;
}
