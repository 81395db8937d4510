#include "policies/fragment/pairing/strategy.h"

#include <stdlib.h>

#include "sched/offers.h"

#define FUSSINESS_STEP 0.05
/* A job is as slow as its worst partner makes it, so a host that has all the halves it still needs
 * is worth this much merit. */
#define ONE_HOST_MERIT 0.1
/* Nodes that nobody waits for are taken for at least this speed. */
#define WORTH_IDLE_NODES 1.02

/* One job in so many is a control: often at first, and seldom later. */
enum { FIRST_STREAK = 8, LAST_STREAK = 64, JOBS_A_STEP = 128 };

Strategy strategy_stock(size_t index)
{
    static const struct {
        Habit habit;
        double least_merit, wanted_merit;
    } stock[STOCK_STRATEGIES] = {[STRATEGY_COMPACT] = {HABIT_COMPACT, 0, 0},
                                 [STRATEGY_USUAL] = {HABIT_OPEN, -INFINITY, -0.05},
                                 {HABIT_GUEST, -INFINITY, -0.05},
                                 {HABIT_OPEN, -0.1, 0},
                                 {HABIT_OPEN, -0.03, -0.03},
                                 {HABIT_HALVED, -0.1, -0.1}};
    Strategy strategy = {stock[index].least_merit, .wanted_merit = stock[index].wanted_merit};
    for (size_t own = 0; own < PAIR_CASE_LIMIT; own++)
        strategy.cases[own].habit = (uint8_t)stock[index].habit;
    return strategy;
}

static uint32_t case_of(const Matcher *matcher, uint32_t kind)
{
    return matcher->outlook->mode->facts[kind].of_case;
}

static double merit_of(const Matcher *matcher, uint32_t own, uint32_t partner)
{
    const CaseRule *rules = matcher->strategy.cases;
    return outlook_merit(matcher->outlook, own, partner) -
           FUSSINESS_STEP * (rules[own].fussiness + rules[partner].fussiness);
}

static bool may_share(void *context, uint32_t kind, uint32_t other)
{
    const Matcher *matcher = context;
    const Strategy *strategy = &matcher->strategy;
    uint32_t own = case_of(matcher, kind);
    uint32_t partner = case_of(matcher, other);
    return strategy->cases[own].habit != HABIT_COMPACT &&
           strategy->cases[partner].habit != HABIT_COMPACT &&
           outlook_allows(matcher->outlook, own, partner) &&
           merit_of(matcher, own, partner) >= strategy->least_merit;
}

static void drop_poor_hosts(const Matcher *matcher, Offer *offer)
{
    size_t kept = 0;
    for (size_t i = 0; i < offer->count; i++)
        if (merit_of(matcher, case_of(matcher, offer->kind),
                     case_of(matcher, offer->hosts[i].kind)) >= matcher->strategy.wanted_merit)
            offer->hosts[kept++] = offer->hosts[i];
    offer->count = kept;
}

/* Gives the idle nodes that the job needs beside them. */
static int32_t put_best_hosts_first(const Matcher *matcher, Offer *offer, int32_t needed)
{
    Host *end = offer->hosts + offer->count;
    uint32_t own = case_of(matcher, offer->kind);
    for (Host *next = offer->hosts; needed > 0 && next < end; needed -= next++->nodes) {
        Host *best = next;
        double most = -INFINITY;
        for (Host *host = next; host < end; host++) {
            double merit = outlook_merit(matcher->outlook, own, case_of(matcher, host->kind)) +
                           ONE_HOST_MERIT * MIN(host->nodes, needed) / needed;
            if (merit > most) {
                most = merit;
                best = host;
            }
        }
        Host displaced = *next;
        *next = *best;
        *best = displaced;
    }
    return MAX(needed, 0);
}

/* Two jobs on the same nodes, each wider than half the machine, shut out a third until one ends. So
 * such a job takes all the idle nodes, and only then its hosts'. By vector a host cannot be cut. */
static void stagger(Offer *offer, int32_t nodes)
{
    const Scheduler *scheduler = offer->scheduler;
    int32_t needed = nodes - scheduler->free_nodes;
    size_t kept = 0;
    if (scheduler->resources.vectors || nodes <= scheduler->table->machine.nodes / 2)
        return;
    for (; needed > 0 && kept < offer->count; kept++)
        needed -= offer->hosts[kept].nodes = MIN(offer->hosts[kept].nodes, needed);
    offer->count = kept;
}

static bool fits_alone(const Offer *offer)
{
    Offer alone = *offer;
    alone.count = 0;
    return offer_fits(&alone);
}

static bool is_control(const Matcher *matcher, const Offer *offer)
{
    return offer->fits_compact && offer->request >= matcher->controls_from &&
           matcher->streaks[case_of(matcher, offer->kind)] >=
               MIN(FIRST_STREAK + offer->request / JOBS_A_STEP, LAST_STREAK);
}

static bool wants_halves(const Matcher *matcher, Offer *offer)
{
    const Coscheduling *mode = matcher->outlook->mode;
    const JobKind *kind = &mode->halving.kinds[offer->kind];
    uint32_t own = case_of(matcher, offer->kind);
    Habit habit = matcher->strategy.cases[own].habit;
    double alone = matcher->outlook->cases[own].trust * mode->facts[offer->kind].alone;
    if (habit == HABIT_COMPACT || !outlook_may_halve(matcher->outlook, own) ||
        is_control(matcher, offer))
        return false;
    if (offer->scheduler->waiting <= 1 && alone >= WORTH_IDLE_NODES && fits_alone(offer)) {
        offer->count = 0;
        return true;
    }
    if (offer->fits_compact)
        drop_poor_hosts(matcher, offer);
    int32_t idle = put_best_hosts_first(matcher, offer, kind->nodes);
    if (offer->fits_compact && idle > kind->compact_nodes && (habit == HABIT_GUEST || alone < 1))
        return false;
    if (habit == HABIT_HALVED)
        stagger(offer, kind->nodes);
    /* The best hosts may leave too soon for a reservation. */
    if (offer->count && !offer_fits(offer))
        qsort(offer->hosts, offer->count, sizeof(Host), hosts_by_stay);
    return true;
}

static bool choose(void *context, Offer *offer)
{
    Matcher *matcher = context;
    uint8_t *streak = &matcher->streaks[case_of(matcher, offer->kind)];
    bool halves = wants_halves(matcher, offer);
    *streak = halves ? (uint8_t)MIN(*streak + 1, LAST_STREAK) : 0;
    return halves;
}

Halving matcher_halving(Matcher *matcher)
{
    Halving halving = matcher->outlook->mode->halving;
    halving.context = matcher;
    halving.may_share = may_share;
    halving.choose = choose;
    return halving;
}

Request matcher_request(const Matcher *matcher, Request compact)
{
    const Halving *halving = &matcher->outlook->mode->halving;
    uint32_t own = outlook_case(matcher->outlook, compact);
    return own != CASE_NONE && matcher->strategy.cases[own].habit == HABIT_HALVED &&
                   outlook_may_halve(matcher->outlook, own)
               ? halving_request(&halving->kinds[halving->kind_of[compact.job]], compact)
               : compact;
}
