#include "jobs/history/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

const Field usage_fields[] = {
    FIELD(UsageRow, by, FIELD_TEXT, NULL),
    FIELD(UsageRow, name, FIELD_TEXT, NULL),
    FIELD(UsageRow, jobs, FIELD_COUNT, NULL),
    FIELD(UsageRow, completed, FIELD_COUNT, NULL),
    FIELD(UsageRow, failed, FIELD_COUNT, NULL),
    FIELD(UsageRow, cancelled, FIELD_COUNT, NULL),
    FIELD(UsageRow, timeout, FIELD_COUNT, NULL),
    FIELD(UsageRow, lost, FIELD_COUNT, NULL),
    FIELD(UsageRow, unfinished, FIELD_COUNT, NULL),
    FIELD(UsageRow, fragmented, FIELD_COUNT, NULL),
    FIELD(UsageRow, core_seconds, FIELD_REAL, NULL),
    FIELD(UsageRow, node_seconds, FIELD_REAL, NULL),
    FIELD(UsageRow, mean_wait, FIELD_TIME, NULL),
    FIELD(UsageRow, mean_runtime, FIELD_TIME, NULL),
    FIELD(UsageRow, rank_seconds, FIELD_REAL, NULL),
    {0},
};

const Field prediction_fields[] = {
    FIELD(Prediction, class, FIELD_TEXT, NULL),
    FIELD(Prediction, app, FIELD_TEXT, NULL),
    FIELD(Prediction, np, FIELD_COUNT, NULL),
    FIELD(Prediction, cores_per_node, FIELD_COUNT, NULL),
    FIELD(Prediction, base_nodes, FIELD_COUNT, NULL),
    FIELD(Prediction, nodes, FIELD_COUNT, NULL),
    FIELD(Prediction, jobs, FIELD_COUNT, NULL),
    FIELD(Prediction, predicted, FIELD_TIME, NULL),
    FIELD(Prediction, program_time, FIELD_TIME, NULL),
    FIELD(Prediction, time_ratio, FIELD_REAL, NULL),
    FIELD(Prediction, predicted_speedup, FIELD_REAL, NULL),
    FIELD(Prediction, speedup, FIELD_REAL, NULL),
    FIELD(Prediction, threads, FIELD_COUNT, NULL),
    {0},
};

enum { BY_ALL, BY_USER, BY_CLASS, BY_MONTH, GROUPINGS };

/* A run, and the name of its group. */
typedef struct {
    const Run *run;
    const char *name;
    char month[16];
} Member;

typedef struct {
    Wide sum;
    size_t count;
} Mean;

static void add_time(Mean *mean, Time time)
{
    mean->sum += MAX(time, 0);
    mean->count += time != TIME_NONE;
}

static Time mean_of(Mean mean)
{
    return mean.count ? time_mean(mean.sum, mean.count) : TIME_NONE;
}

void job_history_free(JobHistory *history)
{
    free(history->usages);
    free(history->predictions);
    words_free(&history->names);
}

static const char *name_of(const Member *member)
{
    return member->name ? member->name : member->month;
}

static int by_name(const void *first, const void *second)
{
    const Member *a = first;
    const Member *b = second;
    int order = strcmp(name_of(a), name_of(b));
    return order ? order : COMPARE(a->run, b->run);
}

static Member member_of(const Run *run, int grouping)
{
    const char *const names[GROUPINGS] = {"all", run->user, run->class, NULL};
    Member member = {run, names[grouping], "unknown"};
    time_t submit = (time_t)(run->submit / SECOND);
    struct tm date;
    if (!member.name && run->submit != TIME_NONE && gmtime_r(&submit, &date))
        strftime(member.month, sizeof member.month, "%Y-%m", &date);
    return member;
}

static void add_up(UsageRow *usage, const Member *first, const Member *end)
{
    Mean wait = {0};
    Mean runtime = {0};
    for (const Member *member = first; member < end; member++) {
        const Run *run = member->run;
        double seconds = (double)MAX(run->runtime, 0) / SECOND;
        usage->jobs++;
        usage->completed += run_is(run, STATE_COMPLETED);
        usage->failed += run_is(run, STATE_FAILED);
        usage->cancelled += run_is(run, STATE_CANCELLED);
        usage->timeout += run_is(run, STATE_TIMEOUT);
        usage->lost += run_is(run, STATE_LOST);
        usage->unfinished += !run_has_ended(run);
        usage->fragmented += run->nodes > run->base_nodes;
        usage->core_seconds += seconds * (double)run_charged_cores(run);
        usage->rank_seconds += seconds * (double)MAX(run->np, 0);
        usage->node_seconds += seconds * (double)MAX(run->nodes, 0);
        add_time(&runtime, run->runtime);
        if (run->start != TIME_NONE && run->submit != TIME_NONE)
            add_time(&wait, run->start - run->submit);
    }
    usage->mean_wait = mean_of(wait);
    usage->mean_runtime = mean_of(runtime);
}

static int group(JobHistory *history, const Runs *runs, Member *members, int grouping, Error *error)
{
    static const char *const names[GROUPINGS] = {"all", "user", "class", "month"};
    for (size_t i = 0; i < runs->count; i++)
        members[i] = member_of(&runs->items[i], grouping);
    qsort(members, runs->count, sizeof *members, by_name);
    for (size_t first = 0, end = 0; first < runs->count; first = end) {
        while (end < runs->count && strcmp(name_of(&members[end]), name_of(&members[first])) == 0)
            end++;
        words_add(&history->names, name_of(&members[first]));
        if (history->names.failed ||
            !ARRAY_RESERVE(history->usages, history->usage_capacity, history->usage_count + 1))
            return FAIL_MEMORY(error);
        UsageRow *usage = &history->usages[history->usage_count++];
        *usage =
            (UsageRow){names[grouping], .name = history->names.items[history->names.count - 1]};
        add_up(usage, members + first, members + end);
    }
    return 0;
}

bool run_is_timing(const Run *run)
{
    return run_is(run, STATE_COMPLETED) && run->restarts == 0 && run->program_time > 0 &&
           (run->threads == 1 || run_ranks(run).count > 1);
}

static int by_curve(const Run *a, const Run *b)
{
    int order = strcmp(a->class, b->class);
    if (order)
        return order;
    if (a->threads != b->threads)
        return COMPARE(a->threads, b->threads);
    return a->np != b->np ? COMPARE(a->np, b->np) : COMPARE(a->cores_per_node, b->cores_per_node);
}

static int by_width(const void *first, const void *second)
{
    const Run *a = ((const Member *)first)->run;
    const Run *b = ((const Member *)second)->run;
    int order = by_curve(a, b);
    if (order)
        return order;
    return a->nodes != b->nodes ? COMPARE(a->nodes, b->nodes) : COMPARE(a, b);
}

/* The ratio is over the jobs that have a prediction, since the profile may have changed. */
static Prediction predict(const Member *first, const Member *end)
{
    const Run *last = end[-1].run;
    Mean predicted = {0};
    Mean real = {0};
    Mean real_of_predicted = {0};
    for (const Member *member = first; member < end; member++) {
        add_time(&predicted, member->run->predicted);
        add_time(&real, member->run->program_time);
        if (member->run->predicted != TIME_NONE)
            add_time(&real_of_predicted, member->run->program_time);
    }
    return (Prediction){
        last->class,
        last->app,
        last->np,
        last->cores_per_node,
        last->base_nodes,
        last->nodes,
        end - first,
        mean_of(predicted),
        mean_of(real),
        predicted.sum > 0 ? (double)real_of_predicted.sum / (double)predicted.sum : NAN,
        last->speedup,
        NAN,
        last->threads};
}

static int compare_times(JobHistory *history, const Runs *runs, Member *members, Error *error)
{
    size_t count = 0;
    double base_time = NAN;
    EACH_RUN (run, runs)
        if (run_is_timing(run))
            members[count++].run = run;
    qsort(members, count, sizeof *members, by_width);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Run *run = members[first].run;
        while (end < count && by_curve(members[end].run, run) == 0 &&
               members[end].run->nodes == run->nodes)
            end++;
        Prediction row = predict(members + first, members + end);
        if (!first || by_curve(members[first - 1].run, run) != 0)
            base_time = row.nodes == row.base_nodes ? (double)row.program_time : NAN;
        row.speedup = base_time / (double)row.program_time;
        if (!ARRAY_RESERVE(history->predictions, history->prediction_capacity,
                           history->prediction_count + 1))
            return FAIL_MEMORY(error);
        history->predictions[history->prediction_count++] = row;
    }
    return 0;
}

int job_history_sum(JobHistory *history, const Runs *runs, Error *error)
{
    Member *members = calloc(runs->count + 1, sizeof *members);
    int status = members ? 0 : FAIL_MEMORY(error);
    for (int grouping = 0; status == 0 && grouping < GROUPINGS; grouping++)
        status = group(history, runs, members, grouping, error);
    if (status == 0)
        status = compare_times(history, runs, members, error);
    free(members);
    return status;
}

static void add_csv(Text *out, const Field *fields, const void *records, size_t count, size_t size)
{
    fields_add_keys(out, fields, "");
    fields_end_row(out);
    for (size_t i = 0; i < count; i++) {
        fields_add_cells(out, fields, (const char *)records + i * size);
        fields_end_row(out);
    }
}

void job_history_add_csv(const JobHistory *history, Text *summary, Text *predictions)
{
    add_csv(summary, usage_fields, history->usages, history->usage_count, sizeof(UsageRow));
    add_csv(predictions, prediction_fields, history->predictions, history->prediction_count,
            sizeof(Prediction));
}
