#include "study/fit/search.h"

#include <math.h>
#include <string.h>

/* Single waits this near leave nothing to explain. */
#define EXACT_ENOUGH 0.02
/* What another policy or order must gain to be believed, and what the caps and the downtime, which
 * have evidence of their own, may lose. */
#define LEAST_GAIN 0.02
/* Conservative backfilling plans the whole queue again at each early end, so it is tried only up to
 * so many jobs times the mean length of the queue. */
#define MOST_PLANNED 5e6
/* After the first round of trials, a large log gets no more. */
enum { LEAST_TRIALS = 20, MOST_JOBS_REPLAYED = 8000000 };

typedef struct {
    Fit *fit;
    Trial best;
} Descent;

static int64_t policy_named(const char *name)
{
    int64_t index = 0;
    while (strcmp(policy_name((size_t)index), name) != 0)
        index++;
    return index;
}

static bool is_exact(const Trial *trial)
{
    return trial->job_error <= EXACT_ENOUGH;
}

/* A wrong model may meet the totals by chance, so single waits count too. Fixed holds would fit any
 * log, so they count against a model. Of those that are exact, the one
 * that assumes least wins. */
static double cost_of(const Trial *trial, const Trial *first)
{
    double departures = (trial->choices[CHOICE_POLICY] != first->choices[CHOICE_POLICY]) +
                        (trial->choices[CHOICE_ORDER] != first->choices[CHOICE_ORDER]) +
                        (trial_has_findings(trial) ? -1 : 0);
    if (is_exact(trial) && trial->held_share <= first->held_share + EXACT_ENOUGH)
        return -1 + trial->job_error +
               LEAST_GAIN *
                   (double)(trial_holds(trial) + trial->choices[CHOICE_SERIES] +
                            trial_has_findings(trial)) /
                   4;
    return 2 * fabs(trial->wait_ratio - 1) + trial->period_error + trial->job_error +
           trial->held_share / 4 + LEAST_GAIN * departures;
}

static bool is_settled(const Descent *search)
{
    return search->best.job_error == 0 && trial_holds(&search->best) == USE_NO_HOLDS;
}

static int try_model(Descent *search, Trial trial, Error *error)
{
    Fit *fit = search->fit;
    for (size_t i = 0; i < fit->trial_count; i++)
        if (memcmp(fit->trials[i].choices, trial.choices, sizeof trial.choices) == 0)
            return 0;
    if (fit->trial_count == MOST_TRIALS ||
        (fit->trial_count >= LEAST_TRIALS &&
         fit->trial_count * fit->workload.count >= MOST_JOBS_REPLAYED))
        return 0;
    if (fit_measure(fit, &trial, error) < 0)
        return -1;
    if (!fit->trial_count || cost_of(&trial, fit->trials) < cost_of(&search->best, fit->trials))
        search->best = trial;
    fit->trials[fit->trial_count++] = trial;
    ticker_show(&fit->ticker, MIN(fit->trial_count, LEAST_TRIALS), LEAST_TRIALS);
    return 0;
}

static int try_choice(Descent *search, Trial trial, FitChoice choice, int64_t value, Error *error)
{
    trial.choices[choice] = value;
    return try_model(search, trial, error);
}

static int try_policies(Descent *search, Trial trial, Error *error)
{
    static const char *const names[] = {"easy", "fcfs", "first-fit", "conservative"};
    const Match *match = &search->fit->match;
    double span = (double)match->period * (double)match->period_count / SECOND;
    size_t count =
        COUNT_OF(names) - (match->all.recorded / span * (double)match->all.jobs > MOST_PLANNED);
    for (size_t i = 0; i < count && !is_settled(search); i++)
        if (try_choice(search, trial, CHOICE_POLICY, policy_named(names[i]), error) < 0)
            return -1;
    return 0;
}

static int try_orders(Descent *search, Trial trial, Error *error)
{
    bool has_users = search->fit->workload.users.count;
    for (size_t i = 0; order_name(i) && !is_settled(search); i++)
        if ((has_users || !order_at(i)->by_user) && !order_at(i)->score &&
            try_choice(search, trial, CHOICE_ORDER, (int64_t)i, error) < 0)
            return -1;
    return 0;
}

static int try_holds(Descent *search, Trial trial, Error *error)
{
    for (int64_t series = 0; series < 2; series++) {
        trial.choices[CHOICE_SERIES] = series;
        for (HoldUse use = series ? USE_CHAINS : USE_NO_HOLDS; use < HOLD_USES; use++)
            if (try_choice(search, trial, CHOICE_HOLDS, use, error) < 0)
                return -1;
    }
    return 0;
}

/* One choice at a time, until none gains. Policies are first tried with no holds, since what one
 * passes over by design needs none. A site with priorities has said what its policy and order are.
 */
static int try_all(Descent *search, Trial bare, Error *error)
{
    bool is_free = !search->fit->cluster->has_priority;
    Trial found = bare;
    found.choices[CHOICE_FINDINGS] =
        search->fit->events.count || user_caps_count(&search->fit->caps);
    if ((is_free && try_policies(search, found, error) < 0) || try_holds(search, found, error) < 0)
        return -1;
    for (size_t tried = 0; tried < search->fit->trial_count;) {
        tried = search->fit->trial_count;
        if ((is_free && try_orders(search, search->best, error) < 0) ||
            (trial_has_findings(&found) &&
             try_choice(search, search->best, CHOICE_FINDINGS, !trial_has_findings(&search->best),
                        error) < 0) ||
            try_holds(search, search->best, error) < 0 ||
            (is_free && try_policies(search, search->best, error) < 0))
            return -1;
    }
    return 0;
}

int fit_search(Fit *fit, Error *error)
{
    Descent search = {.fit = fit};
    Trial bare = {.choices = {[CHOICE_POLICY] = replay_default_policy(fit->cluster)}};
    if (try_model(&search, bare, error) < 0 ||
        (search.best.job_error > EXACT_ENOUGH && try_all(&search, bare, error) < 0))
        return -1;
    return fit_keep(fit, search.best, error);
}
