#include "jobs/optimize/trials.h"

#include <math.h>

#include "base/memory.h"

/* A fit takes the cube of the number of observations. */
enum { MODEL_SIZE = 80, MODEL_SIZE_PER_DIMENSION = 10 };

Trial *trials_add(Trials *trials, const Point *values, int64_t batch)
{
    if (!ARRAY_RESERVE(trials->items, trials->capacity, trials->count + 1))
        return NULL;
    trials->items[trials->count] = (Trial){*values, batch, .loss = NAN};
    return &trials->items[trials->count++];
}

bool trials_have(const Trials *trials, const Point *values)
{
    for (size_t i = 0; i < trials->count; i++) {
        size_t k = 0;
        while (k < trials->space.count && trials->items[i].values.at[k] == values->at[k])
            k++;
        if (k == trials->space.count)
            return true;
    }
    return false;
}

const Trial *trials_best(const Trials *trials)
{
    const Trial *best = NULL;
    for (size_t i = 0; i < trials->count; i++)
        if (trials->items[i].loss < (best ? best->loss : INFINITY))
            best = &trials->items[i];
    return best;
}

size_t trials_count_results(const Trials *trials)
{
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++)
        count += isnan(trials->items[i].loss) ? 0U : 1U;
    return count;
}

Point point_of_ones(void)
{
    Point ones;
    for (size_t k = 0; k < MOST_DIMENSIONS; k++)
        ones.at[k] = 1;
    return ones;
}

static void swap(Observation *a, Observation *b)
{
    Observation kept = *a;
    *a = *b;
    *b = kept;
}

/* Until they are chosen, their values are free to hold distances. */
static size_t list_candidates(const Trials *trials, Observed what, Observation *all)
{
    const Trial *best = trials_best(trials);
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *trial = &trials->items[i];
        if (!isnan(trial->loss) || (what == OBSERVE_SUCCESS && trial->has_failed))
            all[count++] = (Observation){space_place(&trials->space, &trial->values), INFINITY, i};
        if (trial == best)
            swap(all, &all[count - 1]);
    }
    return count;
}

static size_t fill_values(const Trials *trials, Observed what, Observation *chosen, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Trial *trial = &trials->items[chosen[i].trial];
        chosen[i].value = what == OBSERVE_LOSS ? trial->loss : 1 - 2 * trial->has_failed;
    }
    return count;
}

static double distance(const Trials *trials, const Point *a, const Point *b, const Point *lengths)
{
    double sum = 0;
    for (size_t k = 0; k < trials->space.count; k++) {
        double step = (a->at[k] - b->at[k]) / lengths->at[k];
        sum += step * step;
    }
    return sqrt(sum);
}

/* Each is the farthest from those before it. */
size_t trials_choose_spread(const Trials *trials, Observed what, Observation *chosen)
{
    Point ones = point_of_ones();
    size_t count = list_candidates(trials, what, chosen);
    size_t most = MIN(count, MODEL_SIZE + MODEL_SIZE_PER_DIMENSION * trials->space.count);
    for (size_t taken = 1; taken < most; taken++) {
        const Point *last = &chosen[taken - 1].place;
        size_t farthest = taken;
        for (size_t i = taken; i < count; i++) {
            chosen[i].value =
                fmin(chosen[i].value, distance(trials, &chosen[i].place, last, &ones));
            farthest = chosen[i].value > chosen[farthest].value ? i : farthest;
        }
        swap(&chosen[taken], &chosen[farthest]);
    }
    return fill_values(trials, what, chosen, most);
}

size_t trials_choose_near(const Trials *trials, Observed what, const Point *lengths, size_t most,
                          Observation *chosen, double *reach)
{
    size_t count = list_candidates(trials, what, chosen);
    most = MIN(most, count);
    for (size_t i = 0; i < count; i++)
        chosen[i].value = distance(trials, &chosen[i].place, &chosen->place, lengths);
    for (size_t taken = 1; taken < most; taken++)
        for (size_t i = taken + 1; i < count; i++)
            if (chosen[i].value < chosen[taken].value)
                swap(&chosen[taken], &chosen[i]);
    *reach = chosen[most - 1].value;
    return fill_values(trials, what, chosen, most);
}
