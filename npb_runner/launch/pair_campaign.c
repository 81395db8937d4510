#include "npb_runner/launch/pair_campaign.h"

#include <stdlib.h>

#include "npb_runner/launch/meeting.h"

/* A program alone, or two of them. */
typedef struct {
    const Series *one, *other; /* `other` is NULL for the compact run */
    int failures;              /* in a row */
    bool warm;
} Task;

/* One pass over the tasks, to do them or only to look at them. */
typedef struct Walk {
    const Campaign *campaign;
    LaunchVisitor visit; /* this and `meet` give 1 for a failure */
    int (*meet)(struct Walk *walk, const Meeting *meeting, Error *error);
    void *context;
    size_t number; /* of the last launch */
    Task *tasks;   /* the compact ones first, by series */
    size_t *order, count;
} Walk;

static Task *compact_task(const Walk *walk, const Series *series)
{
    return &walk->tasks[series - walk->campaign->pad.plan->series];
}

static int visit_alone(Walk *walk, Task *task, int64_t repeat, Error *error)
{
    Launch launch = {++walk->number, repeat ? KIND_TIMED : KIND_WARM_UP,
                     plan_cell(walk->campaign->pad.plan, task->one, 0), repeat,
                     .program = &task->one->command};
    int failed = walk->visit(walk->context, &launch, error);
    task->failures = failed ? task->failures + 1 : 0;
    return MIN(failed, 0);
}

static int warm_up(Walk *walk, const Series *series, Error *error)
{
    Task *task = compact_task(walk, series);
    if (task->warm)
        return 0;
    task->warm = true;
    return visit_alone(walk, task, 0, error);
}

static bool has_met(const cJSON *runs, const RunKey *key, const RunKey *partner, int64_t repeat)
{
    JSON_EACH (run, runs) {
        if (json_number(run, "repeat") != (double)repeat || !run_is_good(run, KIND_SHARED))
            continue;
        RunKey its[] = {run_key(run), run_partner(run)};
        if (run_program_compare(&its[0], key) == 0 && run_program_compare(&its[1], partner) == 0)
            return true;
    }
    return false;
}

/* A program that cannot run alone is not tried beside others. */
static bool is_needed(const Walk *walk, const Task *task, int64_t repeat)
{
    const Campaign *campaign = walk->campaign;
    RunKey one = plan_cell(campaign->pad.plan, task->one, 0);
    if (task->failures >= FAILURES_TO_GIVE_UP)
        return false;
    if (!task->other)
        return !campaign_has_timed(campaign, &one, repeat);
    RunKey other = plan_cell(campaign->pad.plan, task->other, 0);
    return compact_task(walk, task->one)->failures < FAILURES_TO_GIVE_UP &&
           compact_task(walk, task->other)->failures < FAILURES_TO_GIVE_UP &&
           !(has_met(campaign->runs, &one, &other, repeat) &&
             has_met(campaign->runs, &other, &one, repeat));
}

/* The two change halves at each repeat, since a node's halves may not be alike. */
static int visit_task(Walk *walk, Task *task, int64_t repeat, Error *error)
{
    if (!is_needed(walk, task, repeat))
        return 0;
    if (warm_up(walk, task->one, error) < 0 ||
        (task->other && warm_up(walk, task->other, error) < 0))
        return -1;
    if (!task->other)
        return visit_alone(walk, task, repeat, error);
    Meeting meeting = {{repeat % 2 ? task->one : task->other, repeat % 2 ? task->other : task->one},
                       repeat};
    int failed = walk->meet(walk, &meeting, error);
    task->failures = failed ? task->failures + 1 : 0;
    return MIN(failed, 0);
}

static int visit_repeats(Walk *walk, Error *error)
{
    const Plan *plan = walk->campaign->pad.plan;
    for (int64_t repeat = 1; repeat <= plan->settings->repeats; repeat++) {
        campaign_shuffle(walk->campaign, (uint64_t)repeat << 32, walk->order, walk->count);
        for (size_t i = 0; i < walk->count; i++)
            if (visit_task(walk, &walk->tasks[walk->order[i]], repeat, error) < 0)
                return -1;
    }
    return 0;
}

static int walk_all(Walk walk, Error *error)
{
    const Plan *plan = walk.campaign->pad.plan;
    size_t most = plan->count * (plan->count + 3) / 2 + 1;
    walk.number = campaign_last_number(walk.campaign);
    walk.tasks = calloc(most, sizeof *walk.tasks);
    walk.order = calloc(most, sizeof *walk.order);
    for (size_t i = 0; walk.tasks && i < plan->count; i++)
        walk.tasks[walk.count++] = (Task){.one = &plan->series[i]};
    for (size_t i = 0; walk.tasks && i < plan->count; i++)
        for (size_t j = i; j < plan->count; j++)
            walk.tasks[walk.count++] = (Task){&plan->series[i], .other = &plan->series[j]};
    int status = walk.tasks && walk.order ? visit_repeats(&walk, error) : FAIL_MEMORY(error);
    free(walk.tasks);
    free(walk.order);
    return status;
}

static int show_meeting(Walk *walk, const Meeting *meeting, Error *error)
{
    const Plan *plan = walk->campaign->pad.plan;
    for (size_t lane = 0; lane < meeting_lanes(plan, meeting); lane++) {
        Launch launch = meeting_launch(plan, meeting, lane);
        launch.number = ++walk->number;
        if (walk->visit(walk->context, &launch, error) < 0)
            return -1;
    }
    return 0;
}

int pair_campaign_foresee(const Campaign *campaign, LaunchVisitor visit, void *context,
                          Error *error)
{
    return walk_all((Walk){campaign, visit, show_meeting, .context = context}, error);
}

static int count_launch(void *context, const Launch *launch, Error *error)
{
    PairWork *work = context;
    (void)error;
    work->alone += !launch->half;
    work->meetings += launch->half == 1 && !launch->first;
    return 0;
}

PairWork pair_campaign_count(const Campaign *campaign)
{
    PairWork work = {0};
    Error unused;
    pair_campaign_foresee(campaign, count_launch, &work, &unused);
    Wide longest =
        (Wide)campaign->pad.plan->settings->timeout * (work.alone + MOST_ROUNDS * work.meetings);
    work.longest = (Time)MIN(longest, TIME_LIMIT);
    return work;
}

static int hold_meeting(Walk *walk, const Meeting *meeting, Error *error)
{
    Campaign *campaign = walk->context;
    cJSON *runs = meeting_run(&campaign->pad, meeting, &walk->number, error);
    int failed = runs ? campaign_record(campaign, runs->child, error) : -1;
    cJSON_Delete(runs);
    return failed;
}

int pair_campaign_run(Campaign *campaign, Error *error)
{
    PairWork work = pair_campaign_count(campaign);
    campaign_begin(campaign, work.alone + work.meetings);
    return walk_all((Walk){campaign, campaign_launch, hold_meeting, .context = campaign}, error);
}
