#include "monitor/join/calibration_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "monitor/stats/moments.h"
#include "monitor/stats/ranking.h"

#define COVERED_SHARE 0.95 /* of the stake, by the sizes that get a file */
#define COLUMN(member, kind) FIELD(PlannedSize, member, kind, NULL)

enum { MOST_FILES = 10 };

const Field planned_size_fields[] = {
    COLUMN(app, FIELD_TEXT),
    COLUMN(ranks, FIELD_COUNT),
    COLUMN(threads, FIELD_COUNT),
    COLUMN(nodes, FIELD_COUNT),
    COLUMN(partition, FIELD_TEXT),
    COLUMN(jobs, FIELD_COUNT),
    COLUMN(core_hours, FIELD_REAL),
    COLUMN(score, FIELD_REAL),
    COLUMN(core_hours_at_stake, FIELD_REAL),
    COLUMN(file, FIELD_TEXT),
    {0},
};

void calibration_plan_free(CalibrationPlan *plan)
{
    free(plan->items);
    words_free(&plan->files);
}

static bool could_be_widened(const JobProgram *found)
{
    const LoggedJob *job = found->job;
    return found->finding == FOUND_MAIN && !job->has_gpus && !job->leader_id &&
           found->ranks > MAX(job->nodes, found->nodes_seen);
}

static PlannedSize size_of(const JobProgram *found)
{
    return (PlannedSize){found->app, found->job->partition, found->ranks, found->threads,
                         .nodes = MAX(found->job->nodes, found->nodes_seen)};
}

static int compare_sizes(PlannedSize a, PlannedSize b)
{
    int order = strcmp(a.app, b.app);
    if (!order)
        order = a.ranks != b.ranks ? COMPARE(a.ranks, b.ranks) : COMPARE(a.threads, b.threads);
    return order ? order : strcmp(a.partition, b.partition);
}

static int by_size(const void *first, const void *second)
{
    return compare_sizes(size_of(first), size_of(second));
}

static int by_stake(const void *first, const void *second)
{
    const PlannedSize *a = first;
    const PlannedSize *b = second;
    int order = COMPARE(b->core_hours_at_stake, a->core_hours_at_stake);
    return order ? order : compare_sizes(*a, *b);
}

/* Takes the jobs of one size. */
static PlannedSize take_size(const JobProgram **at, const JobProgram *end, RankedGroup *group)
{
    PlannedSize size = size_of(*at);
    Moments stalls = {0};
    Moments bandwidth = {0};
    for (; *at < end && compare_sizes(size_of(*at), size) == 0; ++*at) {
        size.jobs++;
        size.nodes = MIN(size.nodes, size_of(*at).nodes);
        size.core_hours += (*at)->job->core_hours;
        if (!isnan((*at)->memory_stall_share))
            moments_add(&stalls, (*at)->memory_stall_share);
        if (!isnan((*at)->memory_gb_s))
            moments_add(&bandwidth, (*at)->memory_gb_s);
    }
    *group = (RankedGroup){.memory_stall_share = stalls.count ? moments_mean(&stalls) : NAN,
                           .memory_gb_s = bandwidth.count ? moments_mean(&bandwidth) : NAN,
                           .core_hours = size.core_hours};
    return size;
}

/* Without counters, all of a program's time may be at stake. */
static void order_by_stake(CalibrationPlan *plan, RankedGroup *groups)
{
    double all = 0;
    double covered = 0;
    ranking_score(groups, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        PlannedSize *size = &plan->items[i];
        size->score = groups[i].score;
        size->core_hours_at_stake =
            isnan(size->score) ? size->core_hours : groups[i].core_hours_at_stake;
        all += size->core_hours_at_stake;
    }
    qsort(plan->items, plan->count, sizeof *plan->items, by_stake);
    for (size_t i = 0; i < MIN(plan->count, MOST_FILES) && covered < COVERED_SHARE * all; i++) {
        words_format(&plan->files, "plan-%zu.yaml", i + 1);
        plan->items[i].file = plan->files.failed ? NULL : plan->files.items[i];
        covered += plan->items[i].core_hours_at_stake;
    }
}

int calibration_plan_make(CalibrationPlan *plan, const JobPrograms *programs, Error *error)
{
    JobProgram *sorted = calloc(programs->count + 1, sizeof *sorted);
    RankedGroup *groups = calloc(programs->count + 1, sizeof *groups);
    size_t count = 0;
    plan->items = calloc(programs->count + 1, sizeof *plan->items);
    bool has_room = sorted && groups && plan->items;
    if (has_room) {
        for (size_t i = 0; i < programs->count; i++)
            if (could_be_widened(&programs->items[i]))
                sorted[count++] = programs->items[i];
        qsort(sorted, count, sizeof *sorted, by_size);
        for (const JobProgram *at = sorted; at < sorted + count; plan->count++)
            plan->items[plan->count] = take_size(&at, sorted + count, &groups[plan->count]);
        order_by_stake(plan, groups);
    }
    free(groups);
    free(sorted);
    return has_room ? words_check(&plan->files, error) : FAIL_MEMORY(error);
}

static void add_quoted(Text *out, const char *key, const char *value)
{
    TagText shown = tag_text(span_of(value));
    text_format(out, "%s: \"", key);
    for (const char *at = shown.text; *at; at++)
        text_add_span(out, *at == '"' ? span_of("\\\"") : (Span){at, 1});
    text_add(out, "\"\n");
}

/* A quarter more, half more and twice as many, while each node has a rank. */
static void add_extra_nodes(Text *out, const PlannedSize *size)
{
    int64_t last = 0;
    text_add(out, "extra_nodes: [0");
    for (int64_t parts = 4; parts; parts /= 2) {
        int64_t extra = MIN((size->nodes + parts - 1) / parts, size->ranks - size->nodes);
        if (extra > last)
            text_format(out, ", %lld", (long long)extra);
        last = extra;
    }
    text_add(out, "]\n");
}

void calibration_plan_add_yaml(Text *out, const CalibrationPlan *plan, size_t item)
{
    const PlannedSize *size = &plan->items[item];
    text_format(out,
                "# The samples do not hold a program's arguments, so give them with a short, real "
                "input:\n#   fragsim calibrate %s --command 'PROGRAM ARGUMENTS'\n",
                size->file);
    add_quoted(out, "app", size->app);
    text_format(out, "ranks: %lld\n", (long long)size->ranks);
    if (size->threads > 1)
        text_format(out, "threads_per_rank: %lld\n", (long long)size->threads);
    add_extra_nodes(out, size);
    if (*size->partition)
        add_quoted(out, "partition", size->partition);
    text_format(out, "out: results/calibration-%zu\n", item + 1);
}
