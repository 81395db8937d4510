/* The mode `always`: a job asks for the width that the rule picks, and waits for it. */
#include "policies/fragment/width_formula.h"

static void explain(const Widening *widening, size_t choice)
{
    static const char *const picks[] = {"most efficient", "narrowest", "widest"};
    WidthRule rule = widening->settings.rule;
    if (choice)
        text_format(widening->why, "It asked for its %s width with E > %g.", picks[rule.pick],
                    rule.least_efficiency);
    else
        text_format(widening->why, "None of its widths has E > %g.", rule.least_efficiency);
}

static int prepare(Widening *widening, Error *error)
{
    Schedule *schedule = widening->schedule;
    (void)error;
    for (RequestId i = 0; i < schedule->count; i++) {
        const Candidates *candidates = widening_candidates(widening, i);
        size_t choice = candidates ? candidates_pick(candidates, widening->settings.rule) : 0;
        if (choice)
            schedule_put(schedule, i,
                         widening_realise(widening, i, schedule_get(schedule, i), choice));
        if (i == widening->explained)
            explain(widening, choice);
    }
    return 0;
}

static void arriving(void *context, Simulation *simulation, RequestId first)
{
    Widening *widening = context;
    Schedule *schedule = widening->schedule;
    for (RequestId i = first; i < simulation->arrived; i++)
        schedule_put(
            schedule, i,
            widening_realise(widening, i, schedule_get(schedule, i),
                             width_formula_choose_arriving(widening, simulation, first, i)));
}

static const Mode by_formula = {"always", .arriving = arriving};

const Mode mode_always = {"always", .prepare = prepare,
                          .options = TAKES_WIDTH | TAKES_MIN_EFFICIENCY, .by_formula = &by_formula};
