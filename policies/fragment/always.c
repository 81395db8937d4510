/* The mode `always`: a job asks for the width that the rule picks, and waits for it. */
#include "policies/fragment/mode.h"

static void explain(const Widening *widening, size_t rung)
{
    static const char *const picks[] = {"most efficient", "narrowest", "widest"};
    WidthRule rule = widening->settings.rule;
    if (rung)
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
        const Ladder *ladder = widening_ladder(widening, i);
        size_t rung = ladder ? ladder_pick(ladder, widening->settings.rule) : 0;
        if (rung)
            schedule_put(schedule, i,
                         widening_realise(widening, i, schedule_get(schedule, i), rung));
        if (i == widening->explained)
            explain(widening, rung);
    }
    return 0;
}

const Mode mode_always = {"always", .prepare = prepare,
                          .options = TAKES_WIDTH | TAKES_MIN_EFFICIENCY};
