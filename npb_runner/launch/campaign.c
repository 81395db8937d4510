#include "npb_runner/launch/campaign.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "npb_runner/results/results.h"
#include "npb_runner/results/roofline.h"
#include "workloads/draws.h"

/* One pass over the launches, to make them or only to look at them. */
typedef struct {
    const Campaign *campaign;
    int64_t repeats;
    bool stops_when_precise;
    LaunchVisitor visit; /* gives 1 for a launch that failed */
    void *context;
    size_t number; /* of the last launch */
    /* Of the current series, by cell: */
    size_t *order;
    int *failures;
    bool warm;
} Walk;

bool campaign_has_timed(const Campaign *campaign, const RunKey *key, int64_t repeat)
{
    JSON_EACH (run, campaign->runs) {
        if (json_number(run, "repeat") != (double)repeat || !run_is_good(run, KIND_TIMED))
            continue;
        RunKey its = run_key(run);
        if (run_key_compare(&its, key) == 0)
            return true;
    }
    return false;
}

static int visit_cell(Walk *walk, const Series *series, size_t cell, int64_t repeat, Error *error)
{
    Launch launch = {++walk->number, repeat ? KIND_TIMED : KIND_WARM_UP,
                     plan_cell(walk->campaign->pad.plan, series, cell), repeat,
                     .program = &series->command};
    int failed = walk->visit(walk->context, &launch, error);
    walk->failures[cell] = failed ? walk->failures[cell] + 1 : 0;
    return failed < 0 ? -1 : 0;
}

void campaign_shuffle(const Campaign *campaign, uint64_t position, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = draw_below(campaign->pad.plan->settings->seed, DRAW_LAUNCH_ORDER,
                                  position + i, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

static int visit_repeat(Walk *walk, const Series *series, int64_t repeat, Error *error)
{
    const Plan *plan = walk->campaign->pad.plan;
    size_t cells = plan_cell_count(plan, series);
    campaign_shuffle(walk->campaign,
                     (uint64_t)(series - plan->series) << 40 | (uint64_t)repeat << 24, walk->order,
                     cells);
    for (size_t i = 0; i < cells; i++) {
        size_t cell = walk->order[i];
        RunKey key = plan_cell(plan, series, cell);
        if (walk->failures[cell] >= FAILURES_TO_GIVE_UP ||
            campaign_has_timed(walk->campaign, &key, repeat))
            continue;
        if (!walk->warm && visit_cell(walk, series, 0, 0, error) < 0)
            return -1;
        walk->warm = true;
        if (visit_cell(walk, series, cell, repeat, error) < 0)
            return -1;
    }
    return 0;
}

/* 1 if every K_s of the series is known well enough. */
static int is_precise(const Campaign *campaign, const Series *series, Error *error)
{
    Results results;
    double allowed = campaign->pad.plan->settings->precision / 100;
    int precise = results_gather(&results, campaign->runs, error) < 0 ? -1 : 1;
    for (size_t i = 0; precise > 0 && i < results.count; i++) {
        const Result *result = &results.items[i];
        if (result->verdict && result->ranks == series->ranks &&
            strcmp(result->key.class, series->class) == 0 &&
            (campaign->pad.plan->settings->command || strcmp(result->key.app, series->app) == 0))
            precise =
                (result->speedup.high - result->speedup.low) / 2 <= allowed * result->speedup.value;
    }
    results_free(&results);
    return precise;
}

static int visit_repeats(Walk *walk, const Series *series, Error *error)
{
    int64_t least = walk->campaign->pad.plan->settings->repeats;
    for (int64_t repeat = 1; repeat <= walk->repeats; repeat++) {
        int enough = repeat > least && walk->stops_when_precise
                         ? is_precise(walk->campaign, series, error)
                         : 0;
        if (enough)
            return MIN(enough, 0);
        if (visit_repeat(walk, series, repeat, error) < 0)
            return -1;
    }
    return 0;
}

static int visit_series(Walk *walk, const Series *series, Error *error)
{
    size_t cells = plan_cell_count(walk->campaign->pad.plan, series);
    walk->order = calloc(cells, sizeof *walk->order);
    walk->failures = calloc(cells, sizeof *walk->failures);
    walk->warm = false;
    int status =
        walk->order && walk->failures ? visit_repeats(walk, series, error) : FAIL_MEMORY(error);
    free(walk->order);
    free(walk->failures);
    return status;
}

static bool is_first_with_its_ranks(const Plan *plan, const Series *series)
{
    const Series *first = plan->series;
    while (first->ranks != series->ranks)
        first++;
    return first == series;
}

/* The ceilings depend on the layout, and not on the program. Their loops have one thread, so they
 * say nothing of a rank with several. */
static int visit_ceilings(Walk *walk, const Series *series, Error *error)
{
    const Launchpad *pad = &walk->campaign->pad;
    Words program = {0};
    int status = 0;
    if (pad->plan->settings->no_roofline || pad->plan->threads > 1 ||
        !*pad->companions->kernels.text || !is_first_with_its_ranks(pad->plan, series))
        return 0;
    WORDS_ADD(&program, pad->companions->kernels.text, "ceilings");
    for (size_t cell = 0; status == 0 && cell < plan_cell_count(pad->plan, series); cell++) {
        Launch launch = {walk->number + 1, KIND_CEILINGS, plan_cell(pad->plan, series, cell), 0,
                         .program = &program};
        launch.key.app = launch.key.class = "";
        launch.key.source = SOURCE_BUILT_IN;
        if (roofline_find(walk->campaign->runs, &launch.key))
            continue;
        walk->number++;
        status = walk->visit(walk->context, &launch, error);
    }
    words_free(&program);
    return MIN(status, 0);
}

size_t campaign_last_number(const Campaign *campaign)
{
    size_t last = 0;
    JSON_EACH (run, campaign->runs)
        if (json_number(run, "number") > (double)last && json_number(run, "number") < INT32_MAX)
            last = (size_t)json_number(run, "number");
    return last;
}

static int walk_all(Walk walk, Error *error)
{
    const Plan *plan = walk.campaign->pad.plan;
    walk.number = campaign_last_number(walk.campaign);
    for (size_t i = 0; i < plan->count; i++)
        if (visit_series(&walk, &plan->series[i], error) < 0)
            return -1;
    for (size_t i = 0; i < plan->count; i++)
        if (visit_ceilings(&walk, &plan->series[i], error) < 0)
            return -1;
    return 0;
}

int campaign_foresee(const Campaign *campaign, int64_t repeats, LaunchVisitor visit, void *context,
                     Error *error)
{
    return walk_all((Walk){campaign, repeats, .visit = visit, .context = context}, error);
}

static int count_launch(void *count, const Launch *launch, Error *error)
{
    (void)launch;
    (void)error;
    ++*(size_t *)count;
    return 0;
}

size_t campaign_count_launches(const Campaign *campaign, int64_t repeats)
{
    size_t count = 0;
    Error unused;
    campaign_foresee(campaign, repeats, count_launch, &count, &unused);
    return count;
}

Time campaign_longest(const Campaign *campaign)
{
    const Plan *plan = campaign->pad.plan;
    Wide longest =
        (Wide)plan->settings->timeout * campaign_count_launches(campaign, plan_most_repeats(plan));
    return (Time)MIN(longest, TIME_LIMIT);
}

static void show_progress(void *context)
{
    const Campaign *campaign = context;
    campaign->listener.progress(campaign->listener.context, campaign->done,
                                MAX(campaign->total, campaign->done + 1));
}

void campaign_begin(Campaign *campaign, size_t total)
{
    campaign->pad.tick = show_progress;
    campaign->pad.context = campaign;
    campaign->total = total;
}

static void add_program(Error *warning, const RunKey *key)
{
    error_append(warning, "%s%s%s with %d rank%s",
                 *key->app ? key->app : "the measurement of the ceilings", *key->class ? "." : "",
                 key->class, key->ranks, plural(key->ranks));
}

static void warn_of_failure(const Campaign *campaign, const cJSON *run)
{
    RunKey key = run_key(run);
    RunKey partner = run_partner(run);
    Error warning;
    error_write(&warning, "%s", "");
    add_program(&warning, &key);
    error_append(&warning, " on %d node%s%s", key.nodes, plural(key.nodes),
                 partner.ranks ? " beside " : "");
    if (partner.ranks)
        add_program(&warning, &partner);
    error_append(&warning, " does not count: %s (%s)", json_text(run, "reason"),
                 json_text(run, "log"));
    campaign->listener.warn(campaign->listener.context, warning.text);
}

static int keep(Campaign *campaign, const cJSON *first, Error *error)
{
    Text lines = {0};
    for (const cJSON *run = first; run; run = run->next)
        json_add_line(&lines, run);
    int status = journal_append(&campaign->journal, &lines, error);
    for (const cJSON *run = first; status == 0 && run; run = run->next) {
        text_clear(&lines);
        json_add_line(&lines, run);
        status = runs_add_line(campaign->runs, text_span(&lines), error);
    }
    text_free(&lines);
    return status;
}

int campaign_record(Campaign *campaign, const cJSON *first, Error *error)
{
    bool failed = false;
    int status = keep(campaign, first, error);
    for (const cJSON *run = first; run; run = run->next) {
        if (!run_has_failed(run))
            continue;
        failed = true;
        warn_of_failure(campaign, run);
        campaign->failures += strcmp(json_text(run, "kind"), KIND_CEILINGS) != 0;
    }
    campaign->done++;
    show_progress(campaign);
    return status < 0 || (failed && site_check(campaign->pad.site, error) < 0) ? -1 : failed;
}

int campaign_launch(void *context, const Launch *launch, Error *error)
{
    Campaign *campaign = context;
    cJSON *run = interrupted() ? NULL : launch_run(&campaign->pad, launch, error);
    if (!run)
        return interrupted() ? FAIL(error, "interrupted") : -1;
    int failed = campaign_record(campaign, run, error);
    cJSON_Delete(run);
    return failed;
}

int campaign_run(Campaign *campaign, Error *error)
{
    const Plan *plan = campaign->pad.plan;
    campaign_begin(campaign, campaign_count_launches(campaign, plan->settings->repeats));
    return walk_all(
        (Walk){campaign, plan_most_repeats(plan), true, campaign_launch, .context = campaign},
        error);
}
