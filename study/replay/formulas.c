#include "study/replay/formulas.h"

#include "policies/fragment/width_formula.h"
#include "policies/priority/by_formula.h"

/* Leaves `order` as it is unless the choice is a formula. */
static int take_order(FormulaOrder *own, int64_t choice, const Order **order, Error *error)
{
    const char *text = option_formula(choice);
    if (!text)
        return 0;
    if (!(own->formula = order_formula_create(text, error)))
        return -1;
    own->order = order_by_formula(own->formula);
    *order = &own->order;
    return 0;
}

int formulas_init(Formulas *formulas, const ReplaySettings *settings, Rules *rules, Error *error)
{
    if (take_order(&formulas->queue, settings->order, &rules->order, error) < 0)
        return -1;
    if (!rules->policy->backfills || !settings->backfill_order)
        rules->backfill_order = rules->order;
    else if (take_order(&formulas->backfill, settings->backfill_order, &rules->backfill_order,
                        error) < 0)
        return -1;
    if (!settings->width_rule || !replay_option_matters(settings, REPLAY_OPTION(width_rule)))
        return 0;
    rules->needs_usages = replay_reads_usage(settings);
    return (formulas->width = width_formula_create(settings->width_rule, error)) ? 0 : -1;
}

void formulas_free(Formulas *formulas)
{
    formula_destroy(formulas->queue.formula);
    formula_destroy(formulas->backfill.formula);
    formula_destroy(formulas->width);
}
