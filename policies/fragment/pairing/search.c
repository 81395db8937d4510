#include "policies/fragment/pairing/search.h"

#include "workloads/draws.h"

/* Effort counts the jobs in all trials. A longer queue is searched on an even sample. */
enum { EFFORT = 500000, MOST_SAMPLED = 1024, CHANGES_A_CASE = 16, GUESSES = 8 };
enum { MOST_FUSSINESS = 2 };

/* A change that is behind by this share after some guesses is not tried on the rest. */
#define HOPELESS 0.02

typedef struct {
    Rehearsal *rehearsal;
    size_t guesses;
    Strategy best;
    double sums[GUESSES]; /* its costs, up to each guess */
    double compact;       /* the cost of halving no job, by the estimates */
    uint64_t draws;
} Climb;

static void judge(Climb *climb, const Strategy *strategy)
{
    double sums[GUESSES];
    double sum = 0;
    for (size_t guess = 0; guess < climb->guesses; guess++) {
        sums[guess] = sum += rehearsal_cost(climb->rehearsal, strategy, guess);
        if (sums[0] > climb->compact || sum > climb->sums[guess] * (1 + HOPELESS))
            return;
    }
    if (sum >= climb->sums[climb->guesses - 1])
        return;
    climb->best = *strategy;
    for (size_t guess = 0; guess < climb->guesses; guess++)
        climb->sums[guess] = sums[guess];
}

static Climb try_stock(Rehearsal *rehearsal)
{
    bool is_exact = rehearsal->widening->schedule->intake.estimates == ESTIMATES_EXACT;
    Climb climb = {rehearsal, is_exact ? 1 : GUESSES, .best = strategy_stock(STRATEGY_COMPACT)};
    double sum = 0;
    for (size_t guess = 0; guess < climb.guesses; guess++)
        climb.sums[guess] = sum += rehearsal_cost(rehearsal, &climb.best, guess);
    climb.compact = climb.sums[0];
    for (size_t index = STRATEGY_USUAL; index < STOCK_STRATEGIES; index++) {
        Strategy stock = strategy_stock(index);
        judge(&climb, &stock);
    }
    return climb;
}

static uint32_t draw(Climb *climb, uint32_t count)
{
    return draw_below(0, DRAW_PLAN, climb->draws++, count);
}

/* The cases that ask for most node time shape the schedule, so they are drawn most. */
static uint32_t draw_case(Climb *climb)
{
    const Outlook *outlook = climb->rehearsal->outlook;
    double left = 0;
    uint32_t own = 0;
    for (size_t i = 0; i < outlook->table->case_count; i++)
        left += outlook->cases[i].demand;
    left *= draw_fraction(0, DRAW_PLAN, climb->draws++);
    while (own + 1 < outlook->table->case_count && (left -= outlook->cases[own].demand) >= 0)
        own++;
    return own;
}

static void change_a_case(Climb *climb, Strategy *strategy)
{
    CaseRule *rule = &strategy->cases[draw_case(climb)];
    const uint32_t steps = 2 * MOST_FUSSINESS + 1;
    if (rule->habit == HABIT_COMPACT || draw(climb, 2)) {
        rule->habit = (uint8_t)((rule->habit + 1 + draw(climb, HABIT_COUNT - 1)) % HABIT_COUNT);
    } else {
        uint32_t step = (uint32_t)(rule->fussiness + MOST_FUSSINESS) + 1 + draw(climb, steps - 1);
        rule->fussiness = (int8_t)((int)(step % steps) - MOST_FUSSINESS);
    }
}

static void try_changes(Climb *climb)
{
    Rehearsal *rehearsal = climb->rehearsal;
    size_t most_replays = rehearsal->replays + EFFORT / rehearsal->count;
    size_t changes = 0;
    for (size_t own = 0; own < rehearsal->outlook->table->case_count; own++)
        changes += rehearsal->outlook->cases[own].demand > 0 ? CHANGES_A_CASE : 0;
    for (; changes && rehearsal->replays < most_replays; changes--) {
        Strategy changed = climb->best;
        do
            change_a_case(climb, &changed);
        while (!draw(climb, 3));
        judge(climb, &changed);
    }
}

static SimJob by_estimate(const Simulation *simulation, size_t request)
{
    Request compact = schedule_base_job(simulation->schedule, request).request;
    compact.submit = simulation->scheduler.now;
    return (SimJob){compact, compact.estimate};
}

static bool rehearse_arrivals(Rehearsal *rehearsal, const Simulation *simulation, size_t count)
{
    size_t arrived = simulation->arrived;
    if (!rehearsal_prepare(rehearsal, count == arrived ? &simulation->scheduler : NULL, count))
        return false;
    for (size_t i = 0; i < count; i++)
        rehearsal->jobs[i] = by_estimate(simulation, i * arrived / count);
    return true;
}

bool search_first_strategy(Strategy *best, Rehearsal *rehearsal, const Simulation *simulation)
{
    if (!rehearse_arrivals(rehearsal, simulation, MIN(simulation->arrived, MOST_SAMPLED)))
        return false;
    Climb climb = try_stock(rehearsal);
    try_changes(&climb);
    *best = climb.best;
    if (rehearsal->count == simulation->arrived)
        return true;
    if (!rehearse_arrivals(rehearsal, simulation, simulation->arrived))
        return false;
    Strategy compact = strategy_stock(STRATEGY_COMPACT);
    if (rehearsal_cost(rehearsal, best, 0) > rehearsal_cost(rehearsal, &compact, 0))
        *best = compact;
    return true;
}

bool search_next_strategy(Strategy *best, Rehearsal *rehearsal, const Simulation *simulation)
{
    RequestId waiting[MOST_SAMPLED];
    size_t count = 0;
    for (RequestId request = 0; request < simulation->arrived && count < MOST_SAMPLED; request++) {
        JobState state = scheduler_job_state(&simulation->scheduler, request);
        if (state != JOB_RUNNING && state != JOB_DONE)
            waiting[count++] = request;
    }
    if (!count)
        return true;
    if (!rehearsal_prepare(rehearsal, NULL, count))
        return false;
    for (size_t i = 0; i < count; i++)
        rehearsal->jobs[i] = by_estimate(simulation, waiting[i]);
    Climb climb = try_stock(rehearsal);
    judge(&climb, best);
    *best = climb.best;
    return true;
}
