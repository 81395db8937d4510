#include "analysis/recorded.h"

#include <math.h>
#include <stdlib.h>

#include "base/align.h"
#include "base/io/json.h"
#include "base/memory.h"

#define BOTH(key, label, member) \
    {"recorded_" key, label " recorded", FIELD_TIME, offsetof(WaitComparison, recorded.member)}, \
    { \
        "simulated_" key, "simulated", FIELD_TIME, offsetof(WaitComparison, simulated.member) \
    }

static const Field comparison_fields[] = {
    FIELD(WaitComparison, group, FIELD_TEXT, "waits"),
    FIELD(WaitComparison, jobs, FIELD_COUNT, "jobs"),
    BOTH("mean", "mean:", mean),
    BOTH("p50", "median:", p50),
    {"recorded_p90", NULL, FIELD_TIME, offsetof(WaitComparison, recorded.p90)},
    {"simulated_p90", NULL, FIELD_TIME, offsetof(WaitComparison, simulated.p90)},
    {"recorded_p99", NULL, FIELD_TIME, offsetof(WaitComparison, recorded.p99)},
    {"simulated_p99", NULL, FIELD_TIME, offsetof(WaitComparison, simulated.p99)},
    FIELD(WaitComparison, distance, FIELD_REAL, "distance"),
    {0},
};

bool workload_records_waits(const Workload *workload)
{
    for (size_t job = 0; job < workload->count; job++)
        if (workload_detail(workload, job).wait != TIME_NONE)
            return true;
    return false;
}

static int by_time(const void *first, const void *second)
{
    return COMPARE(*(const Time *)first, *(const Time *)second);
}

/* By nearest rank, as the summary's percentiles are. */
static Time quantile(const Time *sorted, size_t count, size_t part, size_t whole)
{
    return count ? sorted[MAX((count * part + whole - 1) / whole, 1) - 1] : TIME_NONE;
}

static Waits summarise(Time *waits, size_t count)
{
    Wide sum = 0;
    qsort(waits, count, sizeof *waits, by_time);
    for (size_t i = 0; i < count; i++)
        sum += waits[i];
    return (Waits){count ? time_mean(sum, count) : TIME_NONE, quantile(waits, count, 50, 100),
                   quantile(waits, count, 90, 100), quantile(waits, count, 99, 100)};
}

/* Kolmogorov and Smirnov's, but a wait under a minute counts as none: a real scheduler takes
 * seconds to start a job on an idle machine, and that is no fault of the model. */
static double distance_between(const Time *a, const Time *b, size_t count)
{
    size_t widest = 0;
    for (size_t i = 0, j = 0; i < count && j < count;) {
        Time wait = MAX(MIN(a[i], b[j]), 60 * SECOND - 1);
        while (i < count && a[i] <= wait)
            i++;
        while (j < count && b[j] <= wait)
            j++;
        widest = MAX(widest, i > j ? i - j : j - i);
    }
    return count ? (double)widest / (double)count : NAN;
}

/* Group 0 is all the jobs. It leaves their waits sorted. */
static WaitComparison compare_group(const Schedule *schedule, size_t group, Time *recorded,
                                    Time *simulated)
{
#define KEY(group, key) key
    static const char *const names[WAIT_GROUPS] = {"all", FOR_EACH_WIDTH_GROUP(KEY)};
    size_t count = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        recorded[count] = workload_detail(schedule->workload, schedule->requests[i].job).wait;
        simulated[count] = schedule->starts[i] - schedule->requests[i].submit;
        count += recorded[count] != TIME_NONE &&
                 (!group || group - 1 == group_by_width(schedule_base_nodes(schedule, i),
                                                        schedule->machine.nodes));
    }
    WaitComparison own = {names[group], (int64_t)count, summarise(recorded, count),
                          summarise(simulated, count), 0};
    own.distance = distance_between(recorded, simulated, count);
    return own;
}

int recorded_compare(RecordedWaits *waits, const Schedule *schedule, Error *error)
{
    Time *recorded = BULK_NEW(Time, 2 * schedule->count);
    if (!recorded)
        return FAIL_MEMORY(error);
    Time *simulated = recorded + schedule->count;
    for (size_t group = WAIT_GROUPS; group--;)
        waits->groups[group] = compare_group(schedule, group, recorded, simulated);
    for (size_t i = 0; i < WAIT_QUANTILES; i++) {
        waits->quantiles[0][i] =
            quantile(recorded, (size_t)waits->groups->jobs, i, WAIT_QUANTILES - 1);
        waits->quantiles[1][i] =
            quantile(simulated, (size_t)waits->groups->jobs, i, WAIT_QUANTILES - 1);
    }
    bulk_free(recorded);
    return 0;
}

cJSON *recorded_json(const RecordedWaits *waits)
{
    cJSON *groups = cJSON_CreateArray();
    bool whole = true;
    for (size_t i = 0; whole && i < WAIT_GROUPS; i++) {
        cJSON *group = cJSON_CreateObject();
        whole = json_put(
            groups, NULL,
            json_if_whole(group, fields_add_json(group, comparison_fields, &waits->groups[i])));
    }
    return json_if_whole(groups, whole);
}

void recorded_add_csv(Text *out, const RecordedWaits *waits)
{
    fields_add_keys(out, comparison_fields, "");
    fields_end_row(out);
    for (size_t i = 0; i < WAIT_GROUPS; i++) {
        fields_add_cells(out, comparison_fields, &waits->groups[i]);
        fields_end_row(out);
    }
}

void recorded_add_quantiles(Text *out, const RecordedWaits *waits)
{
    text_add(out, "quantile,recorded,simulated\n");
    for (size_t i = 0; waits->groups->jobs && i < WAIT_QUANTILES; i++) {
        text_add_real(out, (double)i / (WAIT_QUANTILES - 1));
        for (size_t side = 0; side < 2; side++) {
            text_add_char(out, ',');
            text_add_time(out, waits->quantiles[side][i]);
        }
        text_add_char(out, '\n');
    }
}

/* With no comparison, the header. */
static void add_table_row(Text *rows, const WaitComparison *comparison)
{
    for (const Field *field = comparison_fields; field->key; field++) {
        if (!field->label)
            continue;
        if (comparison)
            field_add_readable(rows, field, comparison);
        else
            text_add(rows, field->label);
        text_add_char(rows, field[1].key ? '\t' : '\n');
    }
}

void recorded_add_table(Text *out, const RecordedWaits *waits)
{
    Text rows = {0};
    add_table_row(&rows, NULL);
    for (size_t i = 0; i < WAIT_GROUPS; i++)
        if (!i || waits->groups[i].jobs)
            add_table_row(&rows, &waits->groups[i]);
    align_columns(out, &rows);
    text_free(&rows);
}
