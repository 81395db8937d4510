#include "monitor/stats/selection.h"

#include <stdio.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/time/duration.h"

#define AT(member) offsetof(SampleSelection, member)

static const SampleTag GROUPINGS[] = {SAMPLE_TAG_APP, SAMPLE_TAG_NODE, SAMPLE_TAG_USER,
                                      SAMPLE_TAG_JOB, SAMPLE_TAG_SCRIPT};

static const char *grouping_name(size_t index)
{
    return index < COUNT_OF(GROUPINGS) ? sample_tag_name(GROUPINGS[index]) : NULL;
}

const Option sample_selection_options[] = {
    {"by", OPTION_TEXT, AT(by), "LIST", "group the samples by one or more of these, as in app,user",
     "app", .choices = grouping_name, .joiner = ","},
    {"min-occupancy", OPTION_REAL, AT(min_occupancy), "SHARE",
     "only processes with this occupancy or more, from 0 to 1", .least = 0, .most = 1},
    {"min-gpu", OPTION_REAL, AT(min_gpu), "SHARE",
     "only processes and GPUs with this GPU utilisation or more, from 0 to 1", .least = 0,
     .most = 1},
    {"min-runtime", OPTION_DURATION, AT(min_runtime), "T",
     .help = "only the samples taken after a process had run for this long"},
    {"min-lifetime", OPTION_DURATION, AT(min_lifetime), "T",
     .help = "only processes that ran for this long in all, with their early samples too"},
    {"from", OPTION_TEXT, AT(from), "TIME",
     .help = "only samples from this date (UTC unless it has an offset), or from a time ago such "
             "as -2d"},
    {"to", OPTION_TEXT, AT(to), "TIME", .help = "only samples before this"},
    {"metric", OPTION_LIST, AT(metrics), "LIST", .help = "only these metrics; may be repeated"},
    {"skip-bad-lines", OPTION_FLAG, AT(skip_bad_lines),
     .help = "count an archive's unreadable lines instead of stopping"},
    {0},
};

static int parse_bound(const char *text, const char *option, int64_t *milliseconds, Error *error)
{
    Time time = 0;
    if (!text)
        return 0;
    Span rest = span_trim(span_of(text));
    bool is_ago = span_take(&rest, "-");
    if ((is_ago ? duration_parse(rest, &time) : instant_parse(rest, &time)) != NUMBER_OK)
        return FAIL(error,
                    "--%s is '%s'; expected a date such as 2025-03-01T12:00, seconds since 1970, "
                    "or a time ago such as -2d",
                    option, span_excerpt(span_of(text)).text);
    if (is_ago)
        time = (Time)(clock_seconds(CLOCK_REALTIME) * SECOND) - time;
    *milliseconds = (MAX(time, 0) + 999) / 1000;
    return 0;
}

static void add_tag(Grouping *grouping, SampleTag tag)
{
    for (size_t i = 0; i < grouping->count; i++)
        if (grouping->tags[i] == tag)
            return;
    size_t used = strlen(grouping->name);
    snprintf(grouping->name + used, sizeof grouping->name - used, "%s%s", used ? "," : "",
             sample_tag_name(tag));
    grouping->tags[grouping->count++] = tag;
}

static int parse_grouping(Grouping *grouping, const char *list, Error *error)
{
    *grouping = (Grouping){0};
    for (Span rest = span_of(list); rest.size;) {
        int index =
            name_lookup(grouping_name, span_excerpt(span_take_item(&rest)).text, "--by", error);
        if (index < 0)
            return -1;
        add_tag(grouping, GROUPINGS[index]);
    }
    return 0;
}

int sample_selection_apply(SampleSelection *selection, SampleQuery *query, Error *error)
{
    if (parse_grouping(&selection->grouping, selection->by, error) < 0)
        return -1;
    selection->by = selection->grouping.name;
    query->from = 0;
    query->to = MILLISECONDS_LIMIT;
    query->only_processes = !sample_selection_is_by(selection, SAMPLE_TAG_NODE);
    query->skip_bad_lines = selection->skip_bad_lines;
    if (parse_bound(selection->from, "from", &query->from, error) < 0 ||
        parse_bound(selection->to, "to", &query->to, error) < 0)
        return -1;
    return query->from < query->to ? 0 : FAIL(error, "--from is not before --to");
}

bool sample_selection_is_by(const SampleSelection *selection, SampleTag only_tag)
{
    return selection->grouping.count == 1 && selection->grouping.tags[0] == only_tag;
}

static const char *tag_or_none(const Sample *sample, SampleTag tag)
{
    return sample->tags[tag] ? sample->tags[tag] : NO_GROUP;
}

static void add_escaped(Text *out, const char *name)
{
    for (;; name++) {
        size_t plain = strcspn(name, "/%");
        text_add_span(out, (Span){name, plain});
        name += plain;
        if (!*name)
            return;
        text_add(out, *name == '/' ? "%2F" : "%25");
    }
}

Span sample_selection_group(const SampleSelection *selection, const Sample *sample, Text *buffer)
{
    const Grouping *grouping = &selection->grouping;
    if (grouping->count == 1)
        return span_of(tag_or_none(sample, grouping->tags[0]));
    text_clear(buffer);
    for (size_t i = 0; i < grouping->count; i++) {
        if (i)
            text_add_char(buffer, '/');
        add_escaped(buffer, tag_or_none(sample, grouping->tags[i]));
    }
    return text_span(buffer);
}

/* What was not measured reaches no bound. */
static bool reaches(const Sample *sample, uint32_t metric, double least)
{
    return least <= 0 || sample_value(sample, metric) >= least;
}

bool sample_selection_keeps(const SampleSelection *selection, const Sample *sample)
{
    if (sample->kind == SAMPLE_NODE)
        return true;
    if (!reaches(sample, METRIC_GPU_UTILIZATION, selection->min_gpu))
        return false;
    return sample->kind == SAMPLE_GPU ||
           (reaches(sample, METRIC_OCCUPANCY, selection->min_occupancy) &&
            reaches(sample, METRIC_RUNTIME, (double)selection->min_runtime / SECOND) &&
            (!selection->lifetimes || lifetimes_cover(selection->lifetimes, sample)));
}

bool sample_selection_shows(const SampleSelection *selection, const char *metric)
{
    for (size_t i = 0; i < selection->metrics.count; i++)
        for (Span list = span_of(selection->metrics.items[i]); list.size;)
            if (span_is(span_take_item(&list), metric))
                return true;
    return !selection->metrics.count;
}

static int check_metric(const MetricCatalog *metrics, Span name, Error *error)
{
    Suggestion suggestion = {.typed = name};
    uint32_t metric = names_find(&metrics->names, name);
    if (metric < FIRST_QUANTITY)
        return FAIL(error, "%s is an id, and has no statistics", catalog_name(metrics, metric));
    if (metric != NAME_NONE)
        return 0;
    for (size_t i = FIRST_QUANTITY; i < metrics->names.count; i++)
        suggestion_consider(&suggestion, catalog_name(metrics, i));
    return FAIL(error, "unknown metric '%s'; did you mean '%s'?", span_excerpt(name).text,
                suggestion.nearest);
}

int sample_selection_check_metrics(const SampleSelection *selection, const MetricCatalog *metrics,
                                   Error *error)
{
    for (size_t i = 0; i < selection->metrics.count; i++)
        for (Span list = span_of(selection->metrics.items[i]); list.size;)
            if (check_metric(metrics, span_take_item(&list), error) < 0)
                return -1;
    return 0;
}
