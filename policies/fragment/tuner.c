#include "policies/fragment/tuner.h"

#include <stdlib.h>

#include "policies/fragment/learner.h"

/* Limits on the width, in 24ths of the machine. Each but 0 is tried with two picks. */
static const int32_t limits[] = {0, 2, 3, 6, 8, 12, 18, 24};
enum { FIRST_STEP = 3 }; /* a quarter, which holds until there is a past */

/* A chunk is as long as the past before it, within these bounds. It starts on an empty machine, so
 * longer ones are truer. */
enum { LEAST_CHUNK = 128, MOST_CHUNK = 4096 };

/* Too wide a limit does its harm in rare pile-ups, which a short past has not shown. So each step
 * must gain this share, and one beyond the first limit that many jobs' worth more. */
#define STEP_MARGIN 0.002
#define STEP_JOBS 2.0

/* The dearest first. A chunk starts on an empty machine, which flatters a low price, so each step
 * down must gain this share, and so many jobs' worth more. */
static const double prices[TUNER_PRICES] = {80, 40, 20, 10};
#define PRICE_MARGIN 0.005
#define PRICE_JOBS 2.0

static size_t step_of(size_t rule)
{
    return (rule + 1) / 2;
}

void tuner_init(Tuner *tuner, const Widening *widening)
{
    int64_t nodes = widening->schedule->machine.nodes;
    *tuner = (Tuner){.best = 2 * FIRST_STEP - 1};
    for (size_t i = 0; i < TUNER_RULES; i++)
        tuner->rules[i] = (WidthRule){
            i % 2 ? PICK_BEST : PICK_WIDEST, 0,
            (int32_t)MIN(nodes * limits[step_of(i)] / 24, widening->settings.rule.most_nodes)};
}

typedef struct {
    SimJob base;
    const Candidates *candidates;
    size_t choice; /* by the best rule, while prices are tried */
} PastJob;

/* False if the rule gives what the trial holds from the rule before. */
static bool apply_rule(WidthRule rule, const PastJob *jobs, Trial *trial, bool is_first)
{
    bool differs = is_first;
    for (size_t i = 0; i < trial->schedule.count; i++) {
        size_t choice = jobs[i].candidates ? candidates_pick(jobs[i].candidates, rule) : 0;
        if (!is_first && (!jobs[i].candidates || jobs[i].candidates->widths[choice].nodes ==
                                                     trial->schedule.requests[i].nodes))
            continue;
        trial_put(trial, i, job_at_choice(jobs[i].base, jobs[i].candidates, choice));
        differs = true;
    }
    return differs;
}

static double cost_of(Trial *trial)
{
    return score_cost(trial_run(trial), trial->widening->settings.objective);
}

static void try_rules(Tuner *tuner, const PastJob *jobs, Trial *trial, double *costs)
{
    double cost = 0;
    /* One pick's rules follow each other, for they often agree. */
    for (size_t turn = 0; turn < TUNER_RULES; turn++) {
        size_t rule = 2 * turn % TUNER_RULES;
        if (apply_rule(tuner->rules[rule], jobs, trial, !turn))
            cost = cost_of(trial);
        tuner->costs[rule] += costs[rule] = cost;
    }
}

static double wary_cost(const Tuner *tuner, size_t rule)
{
    double steps = (double)step_of(rule);
    return tuner->costs[rule] *
           (1 + STEP_MARGIN * steps + STEP_JOBS / tuner->learnt * MAX(steps - FIRST_STEP, 0));
}

SpareNodes tuner_spare_nodes(const Tuner *tuner, const Simulation *simulation)
{
    const Resources *resources = &simulation->scheduler.resources;
    /* Where no rule gains, the narrowest limit serves. */
    return (SpareNodes){tuner->price, simulation->schedule->machine.nodes,
                        tuner->rules[MAX(tuner->best, 1)].most_nodes,
                        simulation->scheduler.free_nodes,
                        resources_free_nodes(resources) - resources_idle_nodes(resources)};
}

typedef struct {
    const PastJob *jobs;
    Trial *trial;
    const Tuner *tuner;
} PriceTrial;

static void offer_idle_nodes(void *context, Simulation *simulation, RequestId first)
{
    const PriceTrial *priced = context;
    SpareNodes spare = tuner_spare_nodes(priced->tuner, simulation);
    for (RequestId i = first; i < simulation->arrived; i++) {
        const PastJob *job = &priced->jobs[i];
        if (job->candidates)
            trial_put(priced->trial, i,
                      job_at_choice(job->base, job->candidates,
                                    spare_pick(&spare, job->candidates, job->choice)));
        else
            spare_take(&spare, job->base.request.nodes);
    }
}

static void try_prices(Tuner *tuner, PastJob *jobs, Trial *trial)
{
    PriceTrial priced = {jobs, trial, tuner};
    Observer observer = {offer_idle_nodes, .context = &priced};
    double least = tuner->unpriced_cost;
    for (PastJob *job = jobs; job < jobs + trial->schedule.count; job++)
        job->choice = job->candidates ? candidates_pick(job->candidates, tuner_rule(tuner)) : 0;
    trial->observer = &observer;
    double best = 0;
    for (size_t step = 0; step < TUNER_PRICES; step++) {
        tuner->price = prices[step];
        double cost = (tuner->priced_costs[step] += cost_of(trial)) *
                      (1 + (PRICE_MARGIN + PRICE_JOBS / tuner->learnt) * (double)(step + 1));
        if (cost < least) {
            least = cost;
            best = prices[step];
        }
    }
    tuner->price = best;
    trial->observer = NULL;
}

static bool learn_chunk(Tuner *tuner, const Widening *widening, const Scheduler *scheduler,
                        size_t count, Trial *trial)
{
    PastJob *jobs =
        trial_prepare(trial, widening, NULL, count) ? malloc(count * sizeof *jobs) : NULL;
    if (!jobs)
        return false;
    double costs[TUNER_RULES];
    for (size_t i = 0; i < count; i++, tuner->learnt++)
        jobs[i] = (PastJob){learner_recall(widening, scheduler, tuner->learnt),
                            widening_candidates(widening, tuner->learnt), 0};
    trial->schedule.count = count;
    try_rules(tuner, jobs, trial, costs);
    tuner->best = 0;
    for (size_t rule = 1; rule < TUNER_RULES; rule++)
        if (wary_cost(tuner, rule) < wary_cost(tuner, tuner->best))
            tuner->best = rule;
    tuner->unpriced_cost += costs[tuner->best];
    try_prices(tuner, jobs, trial);
    free(jobs);
    return true;
}

bool tuner_learn(Tuner *tuner, const Widening *widening, const Scheduler *scheduler,
                 RequestId first, Trial *trial)
{
    for (;;) {
        size_t count = MAX(MIN(tuner->learnt, MOST_CHUNK), LEAST_CHUNK);
        /* A chunk waits for a quarter as many arrivals, so that most of its jobs have ended. */
        if (tuner->learnt + count + count / 4 > first)
            return true;
        if (!learn_chunk(tuner, widening, scheduler, count, trial))
            return false;
    }
}
