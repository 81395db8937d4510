#include "policies/fragment/pairing/adaptive.h"

#include <stdlib.h>

#include "policies/fragment/pairing/audit.h"
#include "policies/fragment/pairing/hindsight.h"
#include "policies/fragment/pairing/search.h"

/* The first arrivals, perhaps a whole batch, get a strategy of their own. It holds until as many
 * jobs have come again, and from then on hindsight decides. */
struct Matchmaker {
    Outlook outlook;
    Matcher matcher;
    Rehearsal rehearsal;
    Audit audit;
    Hindsight hindsight;
    size_t stock;       /* the strategy in force, or SEARCHED */
    size_t next_choice; /* the arrivals at which it is next chosen */
};

enum { SEARCHED = STOCK_STRATEGIES, MOST_BETWEEN_CHOICES = 1024 };

static void prepare_kinds(Coscheduling *mode, const Outlook *outlook, double max_slowdown)
{
    uint32_t firsts[PAIR_CASE_LIMIT];
    for (uint32_t kind = (uint32_t)mode->halving.kind_count; kind--;)
        firsts[mode->facts[kind].of_case] = kind;
    for (uint32_t kind = 0; kind < mode->halving.kind_count; kind++) {
        mode->kinds[kind].like = firsts[mode->facts[kind].of_case];
        mode->kinds[kind].stretch = 1 + max_slowdown;
    }
    for (size_t job = 0; job < mode->widening->schedule->workload->count; job++)
        if (mode->kind_of[job] != NO_KIND &&
            mode->facts[mode->kind_of[job]].alone < outlook->least_speed)
            mode->kind_of[job] = NO_KIND;
}

Matchmaker *matchmaker_create(Coscheduling *mode)
{
    const Widening *widening = mode->widening;
    Matchmaker *own = calloc(1, sizeof *own);
    if (!own || !audit_init(&own->audit, widening->schedule)) {
        matchmaker_destroy(own);
        return NULL;
    }
    outlook_init(&own->outlook, mode, widening->settings.max_slowdown);
    prepare_kinds(mode, &own->outlook, widening->settings.max_slowdown);
    own->rehearsal = (Rehearsal){widening, .outlook = &own->outlook};
    own->matcher.outlook = &own->outlook;
    own->stock = SEARCHED;
    mode->halving = matcher_halving(&own->matcher);
    return own;
}

void matchmaker_destroy(Matchmaker *own)
{
    if (!own)
        return;
    audit_free(&own->audit);
    rehearsal_free(&own->rehearsal);
    free(own);
}

static void follow_hindsight(Matchmaker *own)
{
    size_t best = hindsight_best(&own->hindsight);
    if (best != own->stock)
        own->matcher.strategy = strategy_stock(own->stock = best);
}

/* False when memory ran out, here and below. */
static bool note_arrivals(Matchmaker *own, Simulation *simulation, RequestId first)
{
    for (RequestId request = first; request < simulation->arrived; request++) {
        outlook_note_job(&own->outlook, simulation->schedule->requests[request]);
        if (!audit_note(&own->audit, &own->outlook, simulation->schedule, request))
            return false;
    }
    return true;
}

/* The prices and the strategy are set whenever the past has grown by a quarter. */
static bool choose_strategy(Matchmaker *own, Simulation *simulation, RequestId first)
{
    if (simulation->arrived < own->next_choice)
        return true;
    outlook_set_prices(&own->outlook);
    if (!first) {
        own->matcher.controls_from = (RequestId)simulation->arrived;
        own->next_choice = 2 * simulation->arrived;
        return search_first_strategy(&own->matcher.strategy, &own->rehearsal, simulation);
    }
    own->next_choice = simulation->arrived + MIN(simulation->arrived / 4, MOST_BETWEEN_CHOICES);
    if (!hindsight_learn(&own->hindsight, &own->rehearsal, simulation, first))
        return false;
    follow_hindsight(own);
    scheduler_note_new_partners(&simulation->scheduler);
    return true;
}

static void explain(const Matchmaker *own, Text *out, Request request)
{
    static const char *const habits[HABIT_COUNT] = {
        [HABIT_OPEN] = "be halved wherever it has good partners or gains alone",
        [HABIT_GUEST] = "fill free halves, but open none while others wait",
        [HABIT_COMPACT] = "run compact",
        [HABIT_HALVED] = "wait for halves"};
    uint32_t of_case = outlook_case(&own->outlook, request);
    if (of_case == CASE_NONE)
        return;
    text_format(out, "When it arrived, the strategy for its program was to %s. ",
                habits[outlook_may_halve(&own->outlook, of_case)
                           ? own->matcher.strategy.cases[of_case].habit
                           : HABIT_COMPACT]);
    if (own->stock == SEARCHED)
        text_add(out, "That did best in trial replays of the first arrivals.");
    else if (own->hindsight.replayed)
        text_format(out, "That did best in replays of %zu earlier jobs.", own->hindsight.replayed);
    else
        text_add(out, "There was no past to learn from yet.");
    if (own->outlook.cases[of_case].trust == 0)
        text_add(out, " The jobs that had ended had disproved the table.");
    else if (own->outlook.cases[of_case].trust < 1)
        text_format(out, " The jobs that had ended showed %.0f%% of the table's speeds for it.",
                    100 * own->outlook.cases[of_case].trust);
}

void matchmaker_arriving(Matchmaker *own, Simulation *simulation, RequestId first)
{
    Request *requests = simulation->schedule->requests;
    if (!note_arrivals(own, simulation, first) || !choose_strategy(own, simulation, first))
        simulation->scheduler.failure = OUT_OF_MEMORY;
    for (RequestId request = first; request < simulation->arrived; request++)
        requests[request] = matcher_request(&own->matcher, requests[request]);
    const Widening *widening = own->rehearsal.widening;
    if (widening->explained >= first && widening->explained < simulation->arrived)
        explain(own, widening->why, requests[widening->explained]);
}

static bool think_again(Matchmaker *own, Simulation *simulation)
{
    outlook_set_prices(&own->outlook);
    scheduler_note_new_partners(&simulation->scheduler);
    if (own->stock == SEARCHED)
        return search_next_strategy(&own->matcher.strategy, &own->rehearsal, simulation);
    if (!hindsight_relearn(&own->hindsight, &own->rehearsal, simulation))
        return false;
    follow_hindsight(own);
    return true;
}

void matchmaker_passed(Matchmaker *own, Simulation *simulation)
{
    bool has_changed;
    if (!audit_look(&own->audit, &own->outlook, simulation, &has_changed) ||
        (has_changed && !think_again(own, simulation)))
        simulation->scheduler.failure = OUT_OF_MEMORY;
}
