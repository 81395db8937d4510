#include "workloads/formats/sacct/arrays.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TASKS = 10000000, LONGEST_ARRAY_ID = 20 };

typedef struct {
    int64_t first, last, step;
} Range;

static bool parse_index(Span text, int64_t *index)
{
    return number_parse_integer(text, index) == NUMBER_OK && *index >= 0 && *index <= UINT32_MAX;
}

/* `3`, `1-3` or `1-9:2` */
static bool take_range(Span *list, Range *range)
{
    Span step = span_take_item(list);
    Span last = span_take_until(&step, ':');
    Span first = span_take_until(&last, '-');
    return parse_index(first, &range->first) &&
           parse_index(last.size ? last : first, &range->last) &&
           parse_index(step.size ? step : span_of("1"), &range->step) && range->step &&
           range->first <= range->last;
}

/* 0 if the list is not sound, as when sacct cut it. */
static int64_t count_tasks(Span list)
{
    int64_t count = 0;
    for (Range range; list.size; count += (range.last - range.first) / range.step + 1)
        if (!take_range(&list, &range))
            return 0;
    return count;
}

int sacct_add_tasks(const Reading *reading, const Record *row, int64_t *tasks, Error *error)
{
    Span list = {row->id.at, row->id.size - 1};
    Span array = span_take_until(&list, '[');
    list = span_take_until(&list, '%');
    int64_t count = array.size <= LONGEST_ARRAY_ID ? count_tasks(list) : 0;
    if (!count)
        return reading_add(reading, row, error);
    if ((*tasks += count) > MOST_TASKS)
        return FAIL_IN(error, reading->input,
                       "the dump's ranges of array tasks pass the limit of 10 million tasks");
    Record task = *row;
    char id[2 * LONGEST_ARRAY_ID + 2];
    for (Range range; list.size && take_range(&list, &range);)
        for (int64_t i = range.first; i <= range.last; i += range.step) {
            snprintf(id, sizeof id, "%.*s%lld", (int)array.size, array.at, (long long)i);
            task.id = span_of(id);
            if (reading_add(reading, &task, error) < 0)
                return -1;
        }
    return 0;
}
