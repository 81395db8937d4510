#include "monitor/stats/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "monitor/stats/moments.h"

/* Together they keep the program under 200 MB. */
enum { BIN_LIMIT = 3000000, SERIES_LIMIT = 250000 };

typedef struct {
    uint32_t metric, series;
} Member;

typedef struct {
    const char *name;
    int64_t samples;
    Member *members; /* in the order in which they first came, which samples tend to repeat */
    size_t count, capacity;
} Group;

struct SampleSummary {
    const SampleSelection *selection;
    const MetricCatalog *metrics;
    MetricFilter also_needed;
    Text group_name;
    bool is_gathered[METRIC_LIMIT];
    size_t judged; /* the metrics for which that is known */
    Names names;
    Group *groups;
    size_t group_capacity;
    Moments *series;
    size_t series_count, series_capacity;
    ValueCounts *values;
    SummaryFacts facts;
};

#define MEASURE(member, label) FIELD(Distribution, member, FIELD_REAL, label)

const Field distribution_fields[] = {
    FIELD(Distribution, count, FIELD_COUNT, "Count"),
    MEASURE(mean, "Mean"),
    MEASURE(stddev, "Std dev"),
    MEASURE(min, "Min"),
    MEASURE(q1, "Q1"),
    MEASURE(median, "Median"),
    MEASURE(q3, "Q3"),
    MEASURE(p95, "95%"),
    MEASURE(max, "Max"),
    {0},
};

static int fail_too_many(Error *error)
{
    return FAIL(error,
                "groups times metrics pass the limit of %d; choose fewer with --metric, --from or "
                "--min-runtime",
                SERIES_LIMIT);
}

static Group *find_group(SampleSummary *summary, const Sample *sample, Error *error)
{
    size_t known = summary->facts.groups;
    Span name = sample_selection_group(summary->selection, sample, &summary->group_name);
    uint32_t index = !summary->group_name.failed &&
                             ARRAY_RESERVE(summary->groups, summary->group_capacity, known + 1)
                         ? names_add(&summary->names, name)
                         : NAME_NONE;
    if (index >= SERIES_LIMIT) {
        (void)(index == NAME_NONE ? FAIL_MEMORY(error) : fail_too_many(error));
        return NULL;
    }
    if (index == known)
        summary->groups[summary->facts.groups++] = (Group){.name = summary->names.spellings[index]};
    return &summary->groups[index];
}

/* The search starts at `next`, and leaves it after what it found. */
static const Member *find_member(const Group *group, uint32_t metric, size_t *next)
{
    for (size_t tried = 0; tried < group->count; tried++) {
        const Member *member = &group->members[*next < group->count ? *next : (*next = 0)];
        ++*next;
        if (member->metric == metric)
            return member;
    }
    return NULL;
}

static int add_value(SampleSummary *summary, Group *group, MetricValue reading, size_t *next,
                     Error *error)
{
    const Member *member = find_member(group, reading.metric, next);
    uint32_t series = member ? member->series : (uint32_t)summary->series_count;
    if (!member) {
        if (series == SERIES_LIMIT)
            return fail_too_many(error);
        if (!ARRAY_RESERVE(group->members, group->capacity, group->count + 1) ||
            !ARRAY_RESERVE(summary->series, summary->series_capacity, (size_t)series + 1))
            return FAIL_MEMORY(error);
        group->members[group->count++] = (Member){reading.metric, series};
        summary->series[summary->series_count++] = (Moments){0};
    }
    moments_add(&summary->series[series], reading.value);
    return value_counts_add(summary->values, series, reading.value, error);
}

static bool is_shown(const SampleSummary *summary, size_t metric)
{
    return metric >= FIRST_QUANTITY &&
           sample_selection_shows(summary->selection, catalog_name(summary->metrics, metric));
}

int sample_summary_add(SampleSummary *summary, const Sample *sample, Error *error)
{
    bool by_node = sample_selection_is_by(summary->selection, SAMPLE_TAG_NODE);
    if (sample->kind != SAMPLE_PROCESS && !by_node)
        return 0;
    summary->facts.read++;
    if (!sample_selection_keeps(summary->selection, sample))
        return 0;
    for (size_t i = summary->judged; i < summary->metrics->names.count; i = ++summary->judged)
        summary->is_gathered[i] = is_shown(summary, i) || summary->also_needed(summary->metrics, i);
    Group *group = find_group(summary, sample, error);
    if (!group)
        return -1;
    group->samples++;
    summary->facts.kept++;
    /* A node has its GPUs' own samples, of which its processes hold copies. */
    bool skips_gpus = by_node && sample->kind == SAMPLE_PROCESS;
    size_t next = 0;
    for (const MetricValue *at = sample->readings; at < sample->readings + sample->count; at++)
        if (summary->is_gathered[at->metric] && !(skips_gpus && metric_is_of_gpu(at->metric)) &&
            add_value(summary, group, *at, &next, error) < 0)
            return -1;
    return 0;
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const Group *)a)->name, ((const Group *)b)->name);
}

/* A metric that only the store knows has its name for a label. */
static int by_kind_and_name(const void *first, const void *second, void *context)
{
    const MetricCatalog *metrics = context;
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    if (metrics->labels[a] == catalog_name(metrics, a) &&
        metrics->labels[b] == catalog_name(metrics, b))
        return strcmp(catalog_name(metrics, a), catalog_name(metrics, b));
    return COMPARE(a, b);
}

int sample_summary_finish(SampleSummary *summary, Error *error)
{
    SummaryFacts *facts = &summary->facts;
    if (value_counts_finish(summary->values, error) < 0)
        return -1;
    facts->tolerance = value_counts_tolerance(summary->values);
    if (facts->groups)
        qsort(summary->groups, facts->groups, sizeof *summary->groups, by_name);
    for (uint32_t metric = 0; metric < summary->metrics->names.count; metric++)
        if (is_shown(summary, metric))
            facts->shown[facts->shown_count++] = metric;
    qsort_r(facts->shown, facts->shown_count, sizeof *facts->shown, by_kind_and_name,
            (void *)summary->metrics);
    return 0;
}

Distribution sample_summary_distribution(const SampleSummary *summary, size_t group,
                                         uint32_t metric)
{
    static const double shares[] = {0.25, 0.5, 0.75, 0.95};
    double at[COUNT_OF(shares)];
    const Member *member = find_member(&summary->groups[group], metric, &(size_t){0});
    if (!member)
        return (Distribution){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const Moments *moments = &summary->series[member->series];
    value_counts_quantiles(summary->values, member->series, moments->count, shares, at,
                           COUNT_OF(shares));
    return (Distribution){.count = moments->count,
                          .mean = moments_mean(moments),
                          .stddev = moments_deviation(moments),
                          .min = moments->least,
                          .q1 = at[0],
                          .median = at[1],
                          .q3 = at[2],
                          .p95 = at[3],
                          .max = moments->most};
}

Outliers sample_summary_outliers(const SampleSummary *summary, size_t group, uint32_t metric)
{
    const Member *member = find_member(&summary->groups[group], metric, &(size_t){0});
    if (!member)
        return (Outliers){.low.whisker = NAN, .high.whisker = NAN};
    Distribution box = sample_summary_distribution(summary, group, metric);
    return outliers_of(value_counts_series(summary->values, member->series), box.q1, box.q3);
}

const SummaryFacts *sample_summary_facts(const SampleSummary *summary)
{
    return &summary->facts;
}

const MetricCatalog *sample_summary_metrics(const SampleSummary *summary)
{
    return summary->metrics;
}

const char *sample_summary_group(const SampleSummary *summary, size_t group)
{
    return summary->groups[group].name;
}

int64_t sample_summary_group_size(const SampleSummary *summary, size_t group)
{
    return summary->groups[group].samples;
}

SampleSummary *sample_summary_create(const SampleSelection *selection, const MetricCatalog *metrics,
                                     MetricFilter also_needed)
{
    SampleSummary *summary = calloc(1, sizeof *summary);
    if (!summary || !(summary->values = value_counts_create(BIN_LIMIT))) {
        free(summary);
        return NULL;
    }
    summary->selection = selection;
    summary->metrics = metrics;
    summary->also_needed = also_needed;
    summary->names.tells_case_apart = true;
    return summary;
}

void sample_summary_destroy(SampleSummary *summary)
{
    if (!summary)
        return;
    for (size_t i = 0; i < summary->facts.groups; i++)
        free(summary->groups[i].members);
    value_counts_destroy(summary->values);
    text_free(&summary->group_name);
    names_free(&summary->names);
    free(summary->groups);
    free(summary->series);
    free(summary);
}
