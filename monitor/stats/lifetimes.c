/* Pids are used again, but no two live processes of a node share one. So a sample is of a long
 * process exactly if it has that process's node and pid, and lies between its start and its last
 * sample. */
#include "monitor/stats/lifetimes.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    START_SLACK = 1000, /* milliseconds: a long run time is stored in whole seconds */
    LEAST_ROOM = 1024
};

struct Lifetime {
    uint32_t node, pid;
    int64_t start, end; /* milliseconds since 1970 */
};

static int by_process(const Lifetime *a, const Lifetime *b)
{
    return a->node != b->node ? COMPARE(a->node, b->node) : COMPARE(a->pid, b->pid);
}

static int by_process_and_start(const void *first, const void *second)
{
    const Lifetime *a = first;
    const Lifetime *b = second;
    return by_process(a, b) ? by_process(a, b) : COMPARE(a->start, b->start);
}

/* Sorts, and makes one of the overlapping spans that a process's samples gave. */
void lifetimes_finish(Lifetimes *lifetimes)
{
    if (!lifetimes->count)
        return;
    Lifetime *last = lifetimes->items;
    qsort(lifetimes->items, lifetimes->count, sizeof *last, by_process_and_start);
    for (const Lifetime *next = last + 1; next < lifetimes->items + lifetimes->count; next++)
        if (by_process(last, next) == 0 && next->start <= last->end)
            last->end = MAX(last->end, next->end);
        else
            *++last = *next;
    lifetimes->count = (size_t)(last - lifetimes->items) + 1;
}

static Span node_of(const Sample *sample)
{
    return span_of(sample->tags[SAMPLE_TAG_NODE] ? sample->tags[SAMPLE_TAG_NODE] : "");
}

static bool find_pid(const Sample *sample, uint32_t *pid)
{
    double value = sample_value(sample, METRIC_PID);
    bool is_known = value >= 0 && value <= UINT32_MAX;
    *pid = is_known ? (uint32_t)value : 0;
    return is_known;
}

/* Merging before it grows keeps the array in proportion to the processes, not to their samples. */
static bool make_room(Lifetimes *lifetimes)
{
    if (lifetimes->count < lifetimes->capacity)
        return true;
    lifetimes_finish(lifetimes);
    return ARRAY_RESERVE(lifetimes->items, lifetimes->capacity,
                         lifetimes->count + MAX(lifetimes->count / 2, LEAST_ROOM));
}

int lifetimes_note(Lifetimes *lifetimes, const Sample *sample, Error *error)
{
    if (sample->kind != SAMPLE_PROCESS)
        return 0;
    double runtime = sample_value(sample, METRIC_RUNTIME);
    bool is_long = runtime >= lifetimes->least;
    Lifetime life = {.end = sample->milliseconds};
    bool has_pid = find_pid(sample, &life.pid);
    lifetimes->without_runtime += isnan(runtime) != 0;
    lifetimes->without_pid += !has_pid && runtime < lifetimes->least;
    if (!has_pid || !is_long)
        return 0;
    life.start = life.end - (int64_t)fmin(1000 * runtime, (double)life.end) - START_SLACK;
    lifetimes->nodes.tells_case_apart = true;
    life.node = names_add(&lifetimes->nodes, node_of(sample));
    if (life.node == NAME_NONE || !make_room(lifetimes))
        return FAIL_MEMORY(error);
    lifetimes->items[lifetimes->count++] = life;
    return 0;
}

static int against_lifetime(const void *key, const void *item)
{
    const Lifetime *instant = key;
    const Lifetime *life = item;
    if (by_process(instant, life))
        return by_process(instant, life);
    return instant->end < life->start ? -1 : instant->end > life->end;
}

bool lifetimes_cover(const Lifetimes *lifetimes, const Sample *sample)
{
    if (sample_value(sample, METRIC_RUNTIME) >= lifetimes->least)
        return true;
    Lifetime instant = {names_find(&lifetimes->nodes, node_of(sample)),
                        .end = sample->milliseconds};
    return lifetimes->count && find_pid(sample, &instant.pid) &&
           bsearch(&instant, lifetimes->items, lifetimes->count, sizeof instant, against_lifetime);
}

void lifetimes_free(Lifetimes *lifetimes)
{
    names_free(&lifetimes->nodes);
    free(lifetimes->items);
    *lifetimes = (Lifetimes){0};
}
