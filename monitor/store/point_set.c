#include "monitor/store/point_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void point_set_free(PointSet *set)
{
    names_free(&set->subjects);
    free(set->points);
    *set = (PointSet){0};
}

uint32_t point_set_subject(PointSet *set, const Sample *sample)
{
    Text key = {0};
    text_format(&key, "%s\n", sample_kind_name(sample->kind));
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++)
        text_format(&key, "%s\n",
                    tag_text(span_of(sample->tags[tag] ? sample->tags[tag] : "")).text);
    set->subjects.tells_case_apart = true;
    uint32_t subject = key.failed ? NAME_NONE : names_add(&set->subjects, text_span(&key));
    text_free(&key);
    return subject;
}

bool point_set_add(PointSet *set, Point point)
{
    if (!ARRAY_RESERVE(set->points, set->capacity, set->count + 1))
        return false;
    set->points[set->count++] = point;
    return true;
}

static int by_sample(const void *first, const void *second)
{
    const Point *a = first;
    const Point *b = second;
    if (a->subject != b->subject)
        return COMPARE(a->subject, b->subject);
    if (a->milliseconds != b->milliseconds)
        return COMPARE(a->milliseconds, b->milliseconds);
    return a->metric != b->metric ? COMPARE(a->metric, b->metric) : COMPARE(a->value, b->value);
}

static void describe(Sample *sample, TagText *texts, const char *subject)
{
    Span rest = span_of(subject);
    sample->kind = sample_kind_of(span_take_until(&rest, '\n'));
    for (size_t tag = 0; tag < SAMPLE_TAGS; tag++) {
        texts[tag] = tag_text(span_take_until(&rest, '\n'));
        sample->tags[tag] = *texts[tag].text ? texts[tag].text : NULL;
    }
}

int point_set_deliver(PointSet *set, const SampleQuery *query, Error *error)
{
    MetricValue readings[METRIC_LIMIT];
    TagText texts[SAMPLE_TAGS];
    Sample sample = {.readings = readings};
    if (set->count)
        qsort(set->points, set->count, sizeof *set->points, by_sample);
    for (size_t i = 0; i < set->count; i++) {
        const Point *point = &set->points[i];
        if (!i || point->subject != point[-1].subject)
            describe(&sample, texts, set->subjects.spellings[point->subject]);
        if (!sample.count || readings[sample.count - 1].metric != point->metric)
            readings[sample.count++] = (MetricValue){point->metric, point->value};
        if (i + 1 < set->count && point[1].subject == point->subject &&
            point[1].milliseconds == point->milliseconds)
            continue;
        sample.milliseconds = point->milliseconds;
        if (query_deliver(query, &sample, error) < 0)
            return -1;
        sample.count = 0;
    }
    return 0;
}
