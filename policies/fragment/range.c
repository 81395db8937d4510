/* The mode `range`: a job asks for any width from N to the one that the rule picks, and keeps its
 * limit. The scheduler fills that range as Slurm does, knowing nothing of speed (sched/ranges.h).
 */
#include <stdlib.h>

#include "policies/fragment/width_formula.h"
#include "sched/ranges.h"
#include "sim/execution.h"

static int32_t least_nodes(const Candidates *candidates)
{
    return candidates->curve.base_nodes * candidates->footprint.node_size;
}

/* 0 if the job gets no range. */
static size_t pick(const Widening *widening, const Candidates *candidates)
{
    return candidates ? candidates_pick(candidates, widening->settings.rule) : 0;
}

/* A range is of whole nodes, even for a job that gets no more than N of them. */
static bool gives_up_sharing(const Widening *widening, RequestId request)
{
    const Schedule *schedule = widening->schedule;
    return widening->site && site_may_share(widening->site, schedule->requests[request].job);
}

static int make_room(Widening *widening, Error *error)
{
    Schedule *schedule = widening->schedule;
    Ranges *ranges = widening->state = widening->ranges = malloc(sizeof *ranges);
    if (ranges)
        *ranges = (Ranges){schedule->requests, calloc(schedule->count + 1, sizeof(int32_t)),
                           schedule_node_size(schedule)};
    return ranges && ranges->most ? 0 : FAIL_MEMORY(error);
}

/* Choice 0 gives none. */
static void give_range(Widening *widening, RequestId request, size_t choice)
{
    Schedule *schedule = widening->schedule;
    const Candidates *candidates = choice ? widening_candidates(widening, request) : NULL;
    if (!candidates)
        return;
    widening->ranges->most[request] = candidates->widths[choice].nodes;
    if (gives_up_sharing(widening, request))
        schedule_put(schedule, request,
                     widening_realise_on(widening, request, schedule_get(schedule, request),
                                         least_nodes(candidates)));
}

static int prepare(Widening *widening, Error *error)
{
    if (make_room(widening, error) < 0)
        return -1;
    for (RequestId i = 0; i < widening->schedule->count; i++)
        give_range(widening, i, pick(widening, widening_candidates(widening, i)));
    return 0;
}

static void arriving(void *widening, Simulation *simulation, RequestId first)
{
    for (RequestId i = first; i < simulation->arrived; i++)
        give_range(widening, i, width_formula_choose_arriving(widening, simulation, first, i));
}

static void destroy(void *state)
{
    free(((Ranges *)state)->most);
    free(state);
}

static void explain(const Widening *widening, const Candidates *candidates, int32_t nodes)
{
    size_t choice = pick(widening, candidates);
    if (!choice) {
        text_format(widening->why, "None of its widths has E > %g.",
                    widening->settings.rule.least_efficiency);
        return;
    }
    int32_t most = candidates->widths[choice].nodes;
    text_format(widening->why, "It asked for %d to %d nodes and kept its limit. It got %s.",
                candidates->curve.base_nodes, candidates_real_nodes(candidates, most),
                nodes == most ? "all of them"
                              : "as many as were free, unreserved and within its limits when it "
                                "could start");
}

/* The true times are booked only now, so that no choice of the pass knows them. */
static void passed(void *context, Simulation *simulation)
{
    Widening *widening = context;
    Scheduler *scheduler = &simulation->scheduler;
    const Schedule *schedule = widening->schedule;
    const RequestId *first = schedule->start_order + simulation->started_before;
    const RequestId *end = schedule->start_order + simulation->started;
    for (const RequestId *request = first; ranges_wait_for_pass(scheduler->policy) && request < end;
         request++)
        ranges_fill(scheduler, *request);
    for (const RequestId *request = first; request < end && !scheduler->failure; request++) {
        const Candidates *candidates = widening_candidates(widening, *request);
        SimJob job = schedule_get(schedule, *request);
        if (job.request.curve != CURVE_NONE && job.request.nodes > least_nodes(candidates))
            execution_retime(simulation, *request,
                             widening_realise_on(widening, *request, job, job.request.nodes));
        if (*request == widening->explained && !widening->settings.width_formula)
            explain(widening, candidates, job.request.nodes);
    }
}

static const Mode by_formula = {"range", make_room, arriving,
                                passed,  destroy,   .options = KEEPS_LIMIT};

const Mode mode_range = {"range",
                         prepare,
                         .passed = passed,
                         .destroy = destroy,
                         .options = TAKES_WIDTH | TAKES_MIN_EFFICIENCY | KEEPS_LIMIT,
                         .by_formula = &by_formula};
