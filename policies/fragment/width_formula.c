#include "policies/fragment/width_formula.h"

#include "sched/job_terms.h"
#include "sched/pass.h"

enum {
    TERM_WIDTH = JOB_TERMS,
    TERM_SPEEDUP,
    TERM_EFFICIENCY,
    TERM_MACHINE,
    TERM_FREE,
    TERM_WAITING,
    WIDTH_TERMS
};

static const char *const NAMES[WIDTH_TERMS] = {JOB_TERM_NAMES, "width", "speedup", "efficiency",
                                               "machine",      "free",  "waiting"};

int width_formula_check(const char *text, Error *error)
{
    return formula_check(text, NAMES, WIDTH_TERMS, error);
}

Formula *width_formula_create(const char *text, Error *error)
{
    return formula_create(text, NAMES, WIDTH_TERMS, error);
}

static bool can_have_now(Simulation *simulation, RequestId request, const Candidates *candidates,
                         size_t choice)
{
    Scheduler *scheduler = &simulation->scheduler;
    SimJob base = schedule_get(simulation->schedule, request);
    Request wide = job_at_choice(base, candidates, choice).request;
    return wide.nodes - base.request.nodes <= scheduler->free_nodes &&
           scheduler_may_widen(scheduler, request, wide.nodes, wide.estimate);
}

static void explain(const Widening *widening, bool has_started, const double *values, double score)
{
    text_format(widening->why,
                "As it %s, with %g nodes free and %g other jobs waiting, the width rule gave its "
                "highest score%s, %g, to a width of %g.",
                has_started ? "started" : "arrived", values[TERM_FREE], values[TERM_WAITING],
                has_started ? " among the widths that it could have" : "", score,
                values[TERM_WIDTH]);
}

size_t width_formula_choose(const Widening *widening, Simulation *simulation, RequestId request,
                            size_t others)
{
    Scheduler *scheduler = &simulation->scheduler;
    const Candidates *candidates = widening_candidates(widening, request);
    if (!candidates || candidates->count < 2)
        return 0;
    bool has_started = scheduler_job_state(scheduler, request) == JOB_RUNNING;
    int32_t own = has_started ? scheduler->requests[request].nodes : 0;
    double values[WIDTH_TERMS];
    job_terms(scheduler, request, widening->rules->needs_usages, values);
    values[TERM_MACHINE] = term_nodes(scheduler, widening->schedule->machine.nodes);
    values[TERM_FREE] = term_nodes(scheduler, scheduler->free_nodes + own);
    values[TERM_WAITING] = (double)others;
    size_t best = 0;
    double highest = -INFINITY;
    for (size_t choice = 0; choice < candidates->count; choice++) {
        values[TERM_WIDTH] = term_nodes(scheduler, candidates->widths[choice].nodes);
        values[TERM_SPEEDUP] = candidates->widths[choice].speedup;
        values[TERM_EFFICIENCY] = choice ? candidates_efficiency(candidates, choice) : 0;
        double score = formula_evaluate(widening->settings.width_formula, values);
        if (isnan(score))
            scheduler_blame(scheduler, request,
                            choice ? "the width rule's value is not a number at a width above N"
                                   : "the width rule's value is not a number at its own width, N");
        if (score > highest &&
            (!choice || !has_started || can_have_now(simulation, request, candidates, choice))) {
            best = choice;
            highest = score;
        }
    }
    values[TERM_WIDTH] = term_nodes(scheduler, candidates->widths[best].nodes);
    if (request == widening->explained)
        explain(widening, has_started, values, highest);
    return scheduler->failure ? 0 : best;
}

size_t width_formula_choose_arriving(const Widening *widening, Simulation *simulation,
                                     RequestId first, RequestId request)
{
    return width_formula_choose(widening, simulation, request,
                                simulation->scheduler.waiting + (simulation->arrived - first) - 1);
}
