#include "npb_runner/launch/campaign.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "npb_runner/results/results.h"
#include "npb_runner/results/roofline.h"
#include "workloads/draws.h"

/* A width that fails this often in a row will not do better, and costs node-hours. */
enum { FAILURES_TO_GIVE_UP = 2 };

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

static bool is_recorded(const cJSON *runs, const RunKey *key, int64_t repeat)
{
    JSON_EACH (run, runs) {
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
                     plan_cell(walk->campaign->pad.plan, series, cell), repeat, &series->command};
    int failed = walk->visit(walk->context, &launch, error);
    walk->failures[cell] = failed ? walk->failures[cell] + 1 : 0;
    return failed < 0 ? -1 : 0;
}

/* So that a drift of the machine does not favour one width. */
static void shuffle(Walk *walk, const Series *series, size_t cells, int64_t repeat)
{
    const Plan *plan = walk->campaign->pad.plan;
    uint64_t first = (uint64_t)(series - plan->series) << 40 | (uint64_t)repeat << 24;
    for (size_t i = 0; i < cells; i++) {
        size_t other =
            draw_below(plan->settings->seed, DRAW_LAUNCH_ORDER, first + i, (uint32_t)i + 1);
        walk->order[i] = walk->order[other];
        walk->order[other] = i;
    }
}

static int visit_repeat(Walk *walk, const Series *series, int64_t repeat, Error *error)
{
    const Plan *plan = walk->campaign->pad.plan;
    size_t cells = plan_cell_count(plan, series);
    shuffle(walk, series, cells, repeat);
    for (size_t i = 0; i < cells; i++) {
        size_t cell = walk->order[i];
        RunKey key = plan_cell(plan, series, cell);
        if (walk->failures[cell] >= FAILURES_TO_GIVE_UP ||
            is_recorded(walk->campaign->runs, &key, repeat))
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

/* The ceilings depend on the layout, and not on the program. */
static int visit_ceilings(Walk *walk, const Series *series, Error *error)
{
    const Launchpad *pad = &walk->campaign->pad;
    Words program = {0};
    int status = 0;
    if (pad->plan->settings->no_roofline || !*pad->companions->kernels.text ||
        !is_first_with_its_ranks(pad->plan, series))
        return 0;
    WORDS_ADD(&program, pad->companions->kernels.text, "ceilings");
    for (size_t cell = 0; status == 0 && cell < plan_cell_count(pad->plan, series); cell++) {
        Launch launch = {walk->number + 1, KIND_CEILINGS, plan_cell(pad->plan, series, cell), 0,
                         &program};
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

static int walk_all(Walk walk, Error *error)
{
    const Plan *plan = walk.campaign->pad.plan;
    JSON_EACH (run, walk.campaign->runs)
        if (json_number(run, "number") > (double)walk.number &&
            json_number(run, "number") < INT32_MAX)
            walk.number = (size_t)json_number(run, "number");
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

static void warn_of_failure(const Campaign *campaign, const Launch *launch, const cJSON *run)
{
    const RunKey *key = &launch->key;
    Error warning;
    error_write(&warning, "%s%s%s with %d rank%s on %d node%s does not count: %s (%s)",
                *key->app ? key->app : "the measurement of the ceilings", *key->class ? "." : "",
                key->class, key->ranks, plural(key->ranks), key->nodes, plural(key->nodes),
                json_text(run, "reason"), json_text(run, "log"));
    campaign->listener.warn(campaign->listener.context, warning.text);
}

static int record(Campaign *campaign, const cJSON *run, Error *error)
{
    Text line = {0};
    json_add_line(&line, run);
    int status = journal_append(&campaign->journal, &line, error) < 0
                     ? -1
                     : runs_add_line(campaign->runs, text_span(&line), error);
    text_free(&line);
    return status;
}

static int make_launch(void *context, const Launch *launch, Error *error)
{
    Campaign *campaign = context;
    cJSON *run = interrupted() ? NULL : launch_run(&campaign->pad, launch, error);
    if (!run)
        return interrupted() ? FAIL(error, "interrupted") : -1;
    bool failed = !run_is_good(run, launch->kind);
    int status = record(campaign, run, error);
    campaign->done++;
    if (failed)
        warn_of_failure(campaign, launch, run);
    campaign->failures += failed && strcmp(launch->kind, KIND_CEILINGS) != 0;
    cJSON_Delete(run);
    show_progress(campaign);
    return status < 0 || (failed && site_check(campaign->pad.site, error) < 0) ? -1 : failed;
}

int campaign_run(Campaign *campaign, Error *error)
{
    const Plan *plan = campaign->pad.plan;
    campaign->pad.tick = show_progress;
    campaign->pad.context = campaign;
    campaign->total = campaign_count_launches(campaign, plan->settings->repeats);
    return walk_all(
        (Walk){campaign, plan_most_repeats(plan), true, make_launch, .context = campaign}, error);
}
