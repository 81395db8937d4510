#include "analysis/fit/steps.h"

#include <stdlib.h>

#include "base/memory.h"

void steps_free(Steps *steps)
{
    free(steps->items);
    *steps = (Steps){0};
}

/* Until they are finished, the steps hold changes and not levels. */
static void add_change(Steps *steps, Time at, int64_t change)
{
    if (ARRAY_RESERVE(steps->items, steps->capacity, steps->count + 1))
        steps->items[steps->count++] = (Step){at, change};
    else
        steps->failed = true;
}

void steps_add(Steps *steps, Time from, Time to, int64_t amount)
{
    if (from >= to)
        return;
    add_change(steps, from, amount);
    add_change(steps, to, -amount);
}

static int by_time(const void *first, const void *second)
{
    return COMPARE(((const Step *)first)->at, ((const Step *)second)->at);
}

bool steps_finish(Steps *steps)
{
    size_t last = 0;
    add_change(steps, TIME_NONE, 0);
    if (steps->failed)
        return false;
    qsort(steps->items, steps->count, sizeof(Step), by_time);
    for (size_t i = 1; i < steps->count; i++) {
        Step next = {steps->items[i].at, steps->items[last].level + steps->items[i].level};
        last += next.at != steps->items[last].at;
        steps->items[last] = next;
    }
    steps->count = last + 1;
    return true;
}

const Step *steps_before(const Steps *steps, Time time)
{
    const Step *step = steps->items;
    for (size_t left = steps->count; left > 1; left -= left / 2)
        step += step[left / 2].at < time ? left / 2 : 0;
    return step;
}

int64_t steps_peak(const Steps *steps, Time from, Time to)
{
    const Step *step = steps_before(steps, to);
    int64_t peak = step->level;
    while (step->at > from) {
        step--;
        peak = MAX(peak, step->level);
    }
    return peak;
}

Time steps_last_above(const Steps *steps, int64_t most, Time from, Time to)
{
    const Step *step = steps_before(steps, to);
    for (; step->level <= most && step->at > from; step--)
        to = step->at;
    return step->level > most ? MAX(to, from) : from;
}
