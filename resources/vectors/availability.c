#include "resources/vectors/availability.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { ROWS = 6 + MOST_FALLS };

bool availability_init(Availability *availability, Allotter *allotter)
{
    size_t count = allotter->pools->counter_count;
    *availability = (Availability){allotter, count, .free = malloc(ROWS * count * sizeof(int64_t)),
                                   .shadow = TIME_NEVER};
    if (!availability->free)
        return false;
    availability->level = availability->free + count;
    availability->probe = availability->level + count;
    availability->least = availability->probe + count;
    availability->before_shadow = availability->least + count;
    availability->at_shadow = availability->before_shadow + count;
    availability->falls.levels = availability->at_shadow + count;
    memcpy(availability->free, allotter->pools->capacity, count * sizeof(int64_t));
    return true;
}

void availability_free(Availability *availability)
{
    free(availability->free);
    free(availability->takes.items);
    free(availability->gives.items);
    *availability = (Availability){0};
}

/* The number of changes at or after a time. */
static inline size_t count_from(const Changes *changes, Time time)
{
    size_t at = 0;
    for (size_t left = changes->count + 1; left > 1; left -= left / 2)
        at += left / 2 & -(size_t)(changes->items[at + left / 2 - 1].at >= time);
    return at;
}

static inline void insert(Availability *availability, Changes *changes, Time time,
                          Allocation *allocation)
{
    if (!ARRAY_RESERVE(changes->items, changes->capacity, changes->count + 1)) {
        availability->allotter->allocations.failed = true;
        return;
    }
    size_t at = count_from(changes, time);
    memmove(changes->items + at + 1, changes->items + at, (changes->count++ - at) * sizeof(Change));
    changes->items[at] = (Change){time, allocation};
}

static inline void erase(Changes *changes, Time time, const Allocation *allocation)
{
    size_t after = count_from(changes, time);
    while (after && changes->items[after - 1].allocation != allocation)
        after--;
    if (after) /* else memory ran out when it was to be inserted */
        memmove(changes->items + after - 1, changes->items + after,
                (changes->count-- - after) * sizeof(Change));
}

static int64_t *levels_at_fall(const Availability *availability, size_t fall)
{
    return availability->falls.levels + fall * availability->counters;
}

static inline void apply_from_now(Availability *availability, const Booking *booking, int64_t sign)
{
    const Falls *falls = &availability->falls;
    availability->tries.is_valid = false;
    allocation_apply(booking->allocation, availability->free, sign);
    for (size_t i = 0; i < falls->count && falls->at[i] < booking->until; i++)
        allocation_apply(booking->allocation, levels_at_fall(availability, i), sign);
    if (booking->until < availability->shadow)
        return;
    availability->shadow_stands &= sign < 0;
    allocation_apply(booking->allocation, availability->before_shadow, sign);
    if (booking->until > availability->shadow)
        allocation_apply(booking->allocation, availability->at_shadow, sign);
}

static void forget_falls(Availability *availability)
{
    availability->tries.is_valid = false;
    availability->falls.count = 0;
    availability->falls.known_until = 0;
}

void availability_hold(Availability *availability, const Booking *booking)
{
    apply_from_now(availability, booking, -1);
    insert(availability, &availability->gives, booking->until, booking->allocation);
}

void availability_release(Availability *availability, const Booking *booking)
{
    apply_from_now(availability, booking, 1);
    erase(&availability->gives, booking->until, booking->allocation);
}

void availability_book(Availability *availability, const Booking *booking)
{
    forget_falls(availability);
    booking->allocation->request = booking->request;
    insert(availability, &availability->takes, booking->from, booking->allocation);
    insert(availability, &availability->gives, booking->until, booking->allocation);
}

void availability_cancel(Availability *availability, const Booking *booking)
{
    forget_falls(availability);
    erase(&availability->takes, booking->from, booking->allocation);
    erase(&availability->gives, booking->until, booking->allocation);
}

/* The levels at some time, and how many changes of each kind lie beyond it. */
typedef struct {
    int64_t *levels;
    size_t takes, gives;
    bool skips_nodes; /* it keeps only the counters of the whole machine, which are far fewer */
} Walk;

static Time next_of(const Changes *changes, size_t left)
{
    return left ? changes->items[left - 1].at : TIME_NEVER;
}

static int64_t *copied(const Availability *availability, int64_t *to, const int64_t *from)
{
    return memcpy(to, from, availability->counters * sizeof *to);
}

static int64_t *copied_for(const Availability *availability, bool skips_nodes, int64_t *to,
                           const int64_t *from)
{
    return skips_nodes ? memcpy(to, from, availability->allotter->pools->first_counter * sizeof *to)
                       : copied(availability, to, from);
}

static void begin_least(Availability *availability, bool skips_nodes, const int64_t *levels)
{
    availability->tries.least_falls = 0;
    copied_for(availability, skips_nodes, availability->least, levels);
}

static inline void walk_over(Walk *walk, const Allocation *allocation, int64_t sign)
{
    allocation_apply_shares(allocation, walk->levels, sign);
    if (allocation->piece_count && !walk->skips_nodes)
        allocation_apply_pieces(allocation, walk->levels, sign);
}

static inline void walk_to(const Availability *availability, Walk *walk, Time time)
{
    while (next_of(&availability->gives, walk->gives) <= time)
        walk_over(walk, availability->gives.items[--walk->gives].allocation, 1);
    while (next_of(&availability->takes, walk->takes) <= time)
        walk_over(walk, availability->takes.items[--walk->takes].allocation, -1);
}

static Walk walk_from_now(Availability *availability, bool skips_nodes)
{
    Walk walk = {copied_for(availability, skips_nodes, availability->level, availability->free),
                 availability->takes.count, availability->gives.count, skips_nodes};
    walk_to(availability, &walk, availability->now);
    return walk;
}

/* Levels fall only where something is taken. Walks to the next such time, lowers `least` to what
 * is left then, and gives the time. */
static Time lower_by_next_take(Availability *availability, Walk *walk)
{
    size_t first = walk->takes;
    Time time = next_of(&availability->takes, first);
    walk_to(availability, walk, time);
    while (first-- > walk->takes)
        allocation_lower(availability->takes.items[first].allocation, availability->least,
                         walk->levels, walk->skips_nodes);
    return time;
}

/* What stays free from a walk's time until another. NULL if the demand surely does not fit at some
 * time between, which `blocked` then gives. */
static const int64_t *least_until(Availability *availability, Walk walk, Time until,
                                  const Demand *demand, Time *blocked)
{
    if (next_of(&availability->takes, walk.takes) >= until)
        return walk.levels;
    begin_least(availability, walk.skips_nodes, walk.levels);
    walk.levels = copied_for(availability, walk.skips_nodes, availability->probe, walk.levels);
    while (next_of(&availability->takes, walk.takes) < until) {
        Time time = lower_by_next_take(availability, &walk);
        if (!demand_may_fit(demand, walk.levels)) {
            *blocked = time;
            return NULL;
        }
    }
    return availability->least;
}

static size_t falls_before(const Falls *falls, Time until)
{
    size_t count = 0;
    while (count < falls->count && falls->at[count] < until)
        count++;
    return count;
}

static Tries *current_tries(Availability *availability)
{
    if (!availability->tries.is_valid)
        availability->tries = (Tries){.is_valid = true};
    return &availability->tries;
}

/* Of many counters, a fall lowers only the few that are taken then. */
static const int64_t *least_by_takes(Availability *availability, Time until, bool skips_nodes)
{
    const Falls *falls = &availability->falls;
    Tries *tries = current_tries(availability);
    size_t left = availability->takes.count;
    size_t count = falls_before(falls, until);
    if (!count)
        return availability->free;
    if (tries->least_falls == count)
        return availability->least;
    begin_least(availability, skips_nodes, availability->free);
    tries->least_falls = skips_nodes ? 0 : count;
    for (size_t i = 0; i < count; i++)
        while (next_of(&availability->takes, left) <= falls->at[i])
            allocation_lower(availability->takes.items[--left].allocation, availability->least,
                             levels_at_fall(availability, i), skips_nodes);
    return availability->least;
}

/* What stays free from now until a time up to which the falls are known. */
static const int64_t *least_by_falls(Availability *availability, Time until, bool skips_nodes)
{
    const int64_t *so_far = availability->free;
    if (availability->allotter->pools->grain == GRAIN_EACH_NODE)
        return least_by_takes(availability, until, skips_nodes);
    for (size_t i = 0; i < availability->falls.count && availability->falls.at[i] < until; i++) {
        const int64_t *levels = levels_at_fall(availability, i);
        for (size_t level = 0; level < availability->counters; level++)
            availability->least[level] = MIN(so_far[level], levels[level]);
        so_far = availability->least;
    }
    return so_far;
}

Time availability_find(Availability *availability, const Demand *demand, Time length, Time before,
                       Allocation *allocation)
{
    Time time = availability->now;
    Time blocked = time;
    for (Walk walk = walk_from_now(availability, demand->floats); time < before;
         walk_to(availability, &walk, time)) {
        const int64_t *least =
            demand_may_fit(demand, walk.levels)
                ? least_until(availability, walk, time + length, demand, &blocked)
                : NULL;
        if (least && allot(availability->allotter, demand, least, allocation))
            return time;
        /* Levels rise only where something is given back, so only there can a start lie. */
        if (blocked > time)
            walk_to(availability, &walk, blocked);
        if ((time = next_of(&availability->gives, walk.gives)) >= before)
            break;
    }
    return TIME_NEVER;
}

/* True if no node has less left before a time than it has now, as when all reservations float. */
static bool only_counts_fall(const Availability *availability, Time until)
{
    const Changes *takes = &availability->takes;
    size_t left = takes->count;
    while (next_of(takes, left) < until && !takes->items[left - 1].allocation->piece_count)
        left--;
    return next_of(takes, left) >= until &&
           next_of(&availability->gives, availability->gives.count) > availability->now;
}

/* The nodes' counters are read where they are, with the lowest counts put before them a moment. */
static bool fit_beside_counts(Availability *availability, const Demand *demand, Time until,
                              Allocation *allocation)
{
    Time blocked;
    const int64_t *least =
        until <= availability->falls.known_until
            ? least_by_takes(availability, until, true)
            : least_until(availability, walk_from_now(availability, true), until, demand, &blocked);
    if (!least)
        return false;
    const int64_t *before = copied_for(availability, true, availability->probe, availability->free);
    if (least != availability->free)
        copied_for(availability, true, availability->free, least);
    bool fits = allot(availability->allotter, demand, availability->free, allocation);
    copied_for(availability, true, availability->free, before);
    return fits;
}

/* Where one job finds too few whole nodes, so does each that needs as many. */
static bool fit_on_nodes(Availability *availability, const Demand *demand, Time until,
                         Allocation *allocation)
{
    int64_t *too_wide =
        &current_tries(availability)->too_wide[falls_before(&availability->falls, until)];
    bool needs_any_nodes = demand->is_spread && demand_is_for_cores(demand) &&
                           !demand->licence_count && !demand->partitions;
    if (needs_any_nodes && *too_wide && demand->cores >= *too_wide)
        return false;
    bool fits = allot(availability->allotter, demand, least_by_takes(availability, until, false),
                      allocation);
    if (needs_any_nodes && !fits)
        *too_wide = demand->cores;
    return fits;
}

bool availability_fit_now(Availability *availability, const Demand *demand, Time length,
                          Allocation *allocation)
{
    Time now = availability->now;
    if (!demand_may_fit(demand, availability->free))
        return false;
    const Pools *pools = availability->allotter->pools;
    if (pools->floats && next_of(&availability->takes, availability->takes.count) < now + length &&
        only_counts_fall(availability, now + length))
        return fit_beside_counts(availability, demand, now + length, allocation);
    if (now + length <= availability->falls.known_until)
        return pools->grain == GRAIN_EACH_NODE
                   ? fit_on_nodes(availability, demand, now + length, allocation)
                   : allot(availability->allotter, demand,
                           least_by_falls(availability, now + length, false), allocation);
    if (next_of(&availability->takes, availability->takes.count) >= now + length)
        return allot(availability->allotter, demand, availability->free, allocation);
    return availability_find(availability, demand, length, now + 1, allocation) == now;
}

static Time slack_by_falls(Availability *availability, const Demand *demand, Allocation *allocation)
{
    const Falls *falls = &availability->falls;
    for (size_t i = 0; i <= falls->count; i++) {
        Time time = i ? falls->at[i - 1] : availability->now;
        if (!allot(availability->allotter, demand,
                   least_by_falls(availability, time + 1, demand->floats), allocation))
            return time - availability->now;
    }
    return TIME_NEVER;
}

Time availability_slack(Availability *availability, const Demand *demand, Allocation *allocation)
{
    if (availability->falls.known_until == TIME_NEVER)
        return slack_by_falls(availability, demand, allocation);
    Walk walk = walk_from_now(availability, demand->floats);
    Time time = availability->now;
    begin_least(availability, walk.skips_nodes, walk.levels);
    while (allot(availability->allotter, demand, availability->least, allocation)) {
        if (!walk.takes)
            return TIME_NEVER;
        time = lower_by_next_take(availability, &walk);
    }
    return time - availability->now;
}

int64_t availability_cores_at(Availability *availability, Time time)
{
    Walk walk =
        walk_from_now(availability, availability->allotter->pools->grain == GRAIN_EACH_NODE);
    walk_to(availability, &walk, time);
    return walk.levels[COUNTER_CORES];
}

/* With nothing booked the levels only rise, so the length does not matter. */
static void find_shadow(Availability *availability, const Demand *demand, Allocation *allocation)
{
    const Changes *gives = &availability->gives;
    Walk walk = {copied(availability, availability->at_shadow, availability->free), 0, gives->count,
                 false};
    size_t before = walk.gives;
    for (availability->shadow = availability->now;
         !demand_may_fit(demand, walk.levels) ||
         !allot(availability->allotter, demand, walk.levels, allocation);
         walk_to(availability, &walk, availability->shadow)) {
        before = walk.gives;
        if ((availability->shadow = next_of(gives, walk.gives)) == TIME_NEVER)
            return;
    }
    copied(availability, availability->before_shadow, walk.levels);
    for (size_t i = walk.gives; i < before; i++)
        allocation_apply(gives->items[i].allocation, availability->before_shadow, -1);
}

Time availability_reserve_alone(Availability *availability, const Demand *demand,
                                Allocation *allocation)
{
    Falls *falls = &availability->falls;
    if (availability->shadow == TIME_NEVER || availability->shadow <= availability->now ||
        allot(availability->allotter, demand, availability->before_shadow, allocation) ||
        !allot(availability->allotter, demand, availability->at_shadow, allocation))
        find_shadow(availability, demand, allocation);
    allocation_apply(allocation, copied(availability, falls->levels, availability->at_shadow), -1);
    availability->shadow_stands = true;
    falls->count = 1;
    falls->known_until = TIME_NEVER;
    return falls->at[0] = availability->shadow;
}

void availability_cancel_alone(Availability *availability)
{
    forget_falls(availability);
}

static int latest_first(const void *first, const void *second)
{
    const Change *a = first;
    const Change *b = second;
    return a->at != b->at ? COMPARE(b->at, a->at)
                          : COMPARE(b->allocation->request, a->allocation->request);
}

void availability_name_cores(Availability *availability)
{
    Walk walk = {copied(availability, availability->level, availability->free), 0,
                 availability->gives.count, false};
    forget_falls(availability);
    if (availability->takes.count)
        qsort(availability->takes.items, availability->takes.count, sizeof(Change), latest_first);
    for (size_t left = availability->takes.count; left--;) {
        Change take = availability->takes.items[left];
        int32_t cores = take.allocation->cores_asked;
        walk_to(availability, &walk, take.at);
        /* It fails only for a reservation that an outage has overtaken, which is made anew. */
        if (take.allocation->claim == CLAIM_FLOATING_CORES)
            allot_named_cores(availability->allotter, &(Demand){cores, .ranks = cores},
                              NO_PARTITION, walk.levels, take.allocation);
        allocation_apply(take.allocation, walk.levels, -1);
    }
}

void availability_float_cores(Availability *availability)
{
    forget_falls(availability);
    for (size_t i = 0; i < availability->takes.count; i++) {
        Allocation *allocation = availability->takes.items[i].allocation;
        if (allocation->claim != CLAIM_NAMED_CORES)
            continue;
        allocation->piece_count = 0;
        allocation->claim = CLAIM_FLOATING_CORES;
    }
}

void availability_find_falls(Availability *availability, Time horizon)
{
    Falls *falls = &availability->falls;
    if (falls->known_until >= horizon || falls->count == MOST_FALLS)
        return;
    Walk walk = {availability->free, availability->takes.count, availability->gives.count, false};
    for (falls->count = 0;
         (falls->known_until = next_of(&availability->takes, walk.takes)) < horizon &&
         falls->count < MOST_FALLS;
         falls->count++) {
        walk.levels = copied(availability, levels_at_fall(availability, falls->count), walk.levels);
        walk_to(availability, &walk, falls->at[falls->count] = falls->known_until);
    }
}
