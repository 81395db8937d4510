#include "study/advice/advise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/advice/rules.h"

enum { STAGE_FIT, STAGE_SEARCH, STAGE_CHECKS, STAGE_COUNT };

void advising_free(Advising *advising)
{
    ways_destroy(advising->ways);
    decision_destroy(advising->decision);
    free(advising->tried);
    replay_free(&advising->as_it_is);
    advised_site_free(&advising->site);
}

/* A stage's total may grow, but the bar never goes back. */
static void show_progress(void *context, size_t done, size_t total)
{
    static const size_t begins[STAGE_COUNT + 1] = {0, 250, 500, 1000};
    Advising *advising = context;
    const size_t *begin = &begins[advising->stage];
    advising->shown = MAX(advising->shown, *begin + (begin[1] - *begin) * done / MAX(total, 1));
    ticker_show(&advising->ticker, advising->shown, begins[STAGE_COUNT]);
}

static Question question_of(Advising *advising)
{
    const AdvisedSite *site = &advising->site;
    const Fitted *fitted = site->sources->fitted;
    bool is_fitted = advised_site_is_fitted(site);
    return (Question){site->inputs,
                      METRIC_TURNAROUND,
                      search_end(site->inputs.workload),
                      site->trust,
                      .has_plain_model = is_fitted,
                      .fitted_events = fitted ? fitted->events.text : site->settings.events,
                      .tolerance = advising->tolerance,
                      .threads = advising->threads,
                      .progress = show_progress,
                      .context = advising};
}

/* Where the answer is `unknown` whatever is found, a search would only be slow. */
static bool is_worth_searching(const Advising *advising)
{
    const char *trust = advising->site.trust.trust;
    return advising->as_it_is.metrics.offered_load < 1 && !(trust && strcmp(trust, "poor") == 0);
}

static int list_rules(Advising *advising, Error *error)
{
    const AdvisedSite *site = &advising->site;
    if (!(advising->tried = calloc(advice_rule_count(), sizeof *advising->tried)))
        return FAIL_MEMORY(error);
    advising->tried_count = advice_rule_count() - 1;
    for (size_t i = 0; i < advice_rule_count(); i++) {
        advising->tried[i].speedup = NAN;
        if (advice_rule_apply(&advising->tried[i].candidate, i, site->settings, site->machine,
                              error) < 0)
            return -1;
    }
    advising->adaptive = advising->tried[advising->tried_count];
    return 0;
}

static int replay_as_it_is(Advising *advising, Error *error)
{
    const AdvisedSite *site = &advising->site;
    if (replay_check_workload(&site->settings, false, site->inputs.workload->users.count, error) <
            0 ||
        replay_run(&advising->as_it_is, site->inputs, advising->tried->candidate.baseline,
                   site->machine, error) < 0)
        return -1;
    return advising->as_it_is.metrics.jobs
               ? 0
               : FAIL(error, "the machine of %d node%s can hold none of the log's jobs",
                      site->machine.nodes, plural(site->machine.nodes));
}

/* Slurm cannot plan as `adaptive` does, so the fixed rule on which that ends takes its place, and
 * has to prove itself like any other. */
static int search(Advising *advising, Error *error)
{
    RuleTrial *last = &advising->tried[advising->tried_count];
    if (search_try(advising->tried, advice_rule_count(), &advising->question, error) < 0)
        return -1;
    advising->adaptive = *last;
    if (!last->ended_on.most_nodes)
        return 0;
    last->candidate = advising->tried->candidate;
    advice_rule_fix(&last->candidate, last->ended_on);
    advising->tried_count++;
    return search_try(last, 1, &advising->question, error);
}

static bool note_tried(Decision *decision, const RuleTrial *rule)
{
    return isnan(rule->speedup) || decision_note_tried(decision, &rule->candidate, rule->speedup);
}

static int compare_ways(Advising *advising, Error *error)
{
    const Candidate *chosen = decision_candidate(advising->decision);
    Rivals rivals = {chosen->machine, chosen->setting,
                     .also_spread = &advising->adaptive.candidate.setting};
    ReplaySettings coscheduled = site_with_mode(chosen->setting, "coschedule");
    coscheduled.speedup_scale = chosen->setting.speedup_scale;
    /* These are slow where the queue only grows, and would show nothing there. */
    if (advising->as_it_is.metrics.offered_load >= 1)
        rivals.also_spread = NULL;
    else if (advising->site.inputs.pairs)
        rivals.coscheduled = &coscheduled;
    advising->ways = ways_compare(decision_arms(advising->decision), &rivals, error);
    return advising->ways ? 0 : -1;
}

int advising_decide(Advising *advising, Error *error)
{
    if (advised_site_fit(&advising->site, (Ticker){show_progress, .context = advising}, error) <
            0 ||
        list_rules(advising, error) < 0 || replay_as_it_is(advising, error) < 0)
        return -1;
    advising->question = question_of(advising);
    advising->stage = STAGE_SEARCH;
    if (is_worth_searching(advising) && search(advising, error) < 0)
        return -1;
    advising->stage = STAGE_CHECKS;
    size_t looks = search_pick(advising->picks, advising->tried, advising->tried_count);
    if (!(advising->decision = decision_reach(&advising->question, advising->picks, looks, error)))
        return -1;
    for (size_t i = 0; i < advising->tried_count; i++)
        if (!note_tried(advising->decision, &advising->tried[i]))
            return FAIL_MEMORY(error);
    return note_tried(advising->decision, &advising->adaptive) ? compare_ways(advising, error)
                                                               : FAIL_MEMORY(error);
}
