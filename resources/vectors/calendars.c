#include "resources/vectors/calendars.h"

#include <stdlib.h>

bool calendars_can_serve(const Pools *pools)
{
    /* Half the range, since downtime that was planned and downtime that was not can overlap. */
    for (size_t counter = 0; counter < pools->first_counter; counter++)
        if (pools->capacity[counter] > INT32_MAX / 2)
            return false;
    return pools->grain != GRAIN_EACH_NODE;
}

bool calendars_init(Calendars *calendars, Allotter *allotter, size_t most_bookings)
{
    const Pools *pools = allotter->pools;
    size_t count = pools->counter_count;
    *calendars = (Calendars){allotter, calloc(count, sizeof(Calendar *)),
                             calloc(count, sizeof(int64_t)), calloc(count, sizeof(int64_t)), false};
    bool has_room = calendars->of_counter && calendars->least && calendars->own;
    for (size_t counter = 0; has_room && counter < count; counter++)
        if (pools->capacity[counter])
            has_room = (calendars->of_counter[counter] = calendar_create(
                            (int32_t)pools->capacity[counter], most_bookings)) != NULL;
    return has_room;
}

void calendars_free(Calendars *calendars)
{
    for (size_t i = 0; calendars->of_counter && i < calendars->allotter->pools->counter_count; i++)
        calendar_destroy(calendars->of_counter[i]);
    free(calendars->of_counter);
    free(calendars->least);
    free(calendars->own);
    *calendars = (Calendars){0};
}

void calendars_advance(Calendars *calendars, Time now)
{
    for (size_t counter = 0; counter < calendars->allotter->pools->counter_count; counter++)
        if (calendars->of_counter[counter])
            calendar_advance(calendars->of_counter[counter], now);
}

void calendars_book(Calendars *calendars, const Booking *booking, int32_t sign)
{
    const Share *share = booking->allocation->shares;
    for (const Share *end = share + booking->allocation->count; share < end; share++)
        if (share->amount)
            calendar_release(calendars->of_counter[share->counter], booking->from, booking->until,
                             -sign * (int32_t)share->amount);
}

void calendars_move(Calendars *calendars, const Booking *booking, Time to,
                    const Allocation *allocation)
{
    Time length = booking->until - booking->from;
    const Allocation *old = booking->allocation;
    for (size_t i = 0; i < MAX(old->count, allocation->count); i++) {
        Share was = i < old->count ? old->shares[i] : (Share){0};
        Share now = i < allocation->count ? allocation->shares[i] : (Share){0};
        Calendar *calendar = calendars->of_counter[was.counter];
        if (was.amount && was.counter == now.counter && was.amount == now.amount) {
            calendar_slide(calendar, (Need){(int32_t)was.amount, length}, booking->from, to);
            continue;
        }
        if (was.amount)
            calendar_release(calendar, booking->from, booking->until, (int32_t)was.amount);
        if (now.amount)
            calendar_release(calendars->of_counter[now.counter], to, to + length,
                             -(int32_t)now.amount);
    }
}

/* Sets a counter's `least` over the window from a start, or to anything else that is as surely
 * `enough`. Gives the first start from which it could be more: every earlier one still has the
 * lowest step in its window. */
static Time lower_counter(Calendars *calendars, Share enough, Time from, const Window *window)
{
    Calendar *calendar = calendars->of_counter[enough.counter];
    Time until = from + window->length;
    int64_t own = until > window->before ? calendars->own[enough.counter] : 0;
    Trough trough = calendar_trough(calendar, from, own ? window->before : until, 0);
    calendars->least[enough.counter] = trough.nodes;
    /* Where the job has its own share back, there is at least that much. */
    if (!own || own >= MIN(trough.nodes, enough.amount))
        return trough.until;
    int64_t later = calendar_trough(calendar, window->before, until, 0).nodes + own;
    calendars->least[enough.counter] = MIN(later, trough.nodes);
    return later <= trough.nodes ? window->before : trough.until;
}

/* The pools are looked at in the order in which they are taken from, until they cover a demand for
 * cores alone. The others then do not matter, and count as empty. */
static Time lower_pools(Calendars *calendars, const Demand *demand, Time from, const Window *window)
{
    const Pools *pools = calendars->allotter->pools;
    bool needs_all = !demand_is_for_cores(demand) || demand->partitions;
    int64_t lacking = demand->cores;
    Time next = TIME_NEVER;
    for (size_t i = 0; pools->grain == GRAIN_NODES && i < pools->count; i++) {
        size_t counter = pools->first_counter + pools->by_preference[i];
        calendars->least[counter] = 0;
        if ((lacking <= 0 && !needs_all) ||
            !pool_has_licences(&pools->pools[pools->by_preference[i]], demand->locked, 1) ||
            (demand->partitions &&
             !partition_sets_meet(demand->partitions,
                                  &pools->pools[pools->by_preference[i]].partitions)))
            continue;
        int64_t size = pools->pools[pools->by_preference[i]].cores;
        Time rises = lower_counter(
            calendars, (Share){counter, needs_all ? INT32_MAX : (lacking - 1) / size + 1}, from,
            window);
        next = MIN(next, rises);
        lacking -= MAX(calendars->least[counter], 0) * size;
    }
    return next;
}

/* Gives `from` if the job can start then, else the next start that is worth a try. */
static Time try_start(Calendars *calendars, const Demand *demand, Time from, const Window *window,
                      Allocation *allocation)
{
    Time next;
    for (const Share *need = demand->licences; need < demand->licences + demand->licence_count;
         need++)
        if (next = lower_counter(calendars, *need, from, window),
            calendars->least[need->counter] < need->amount)
            return next;
    if (demand->gpus &&
        (next = lower_counter(calendars, (Share){COUNTER_GPUS, demand->gpus}, from, window),
         calendars->least[COUNTER_GPUS] < demand->gpus))
        return next;
    next = lower_pools(calendars, demand, from, window);
    calendars->least[COUNTER_CORES] = demand->cores; /* the caller has seen to that */
    return allot(calendars->allotter, demand, calendars->least, allocation) ? from : next;
}

/* Maintenance that overlaps a failure can leave a pool below 0. Then, and only then, the job's own
 * cores may not be enough for it where it has them now. */
static bool keeps_its_cores(Calendars *calendars, const Demand *demand, Time from,
                            const Window *window)
{
    Time until = from + window->length;
    return !calendars->can_be_overdrawn || !window->own || until <= window->before ||
           calendar_trough(calendars->of_counter[COUNTER_CORES], window->before, until, INT32_MIN)
                       .nodes +
                   calendars->own[COUNTER_CORES] >=
               demand->cores;
}

Time calendars_find(Calendars *calendars, const Demand *demand, Window window,
                    Allocation *allocation)
{
    Calendar *cores = calendars->of_counter[COUNTER_CORES];
    Need need = {(int32_t)demand->cores, window.length};
    Time free_from = window.own ? window.before : CLOCK_LIMIT;
    Time from = calendar_earliest(cores, need, window.hint, free_from);
    if (from >= window.before)
        return TIME_NEVER;
    if (window.own)
        allocation_apply(window.own->allocation, calendars->own, 1);
    Time next = MIN(window.hint, free_from - window.length);
    if (next > from)
        from = calendar_next_start(cores, need, next, free_from);
    while (from < window.before &&
           (next = try_start(calendars, demand, from, &window, allocation)) != from)
        from = next < window.before ? calendar_next_start(cores, need, next, free_from) : next;
    bool is_found = from < window.before && keeps_its_cores(calendars, demand, from, &window);
    if (window.own)
        allocation_apply(window.own->allocation, calendars->own, -1);
    return is_found ? from : TIME_NEVER;
}

/* Only for cores. Each round goes on to the first time at which the place found gets too small. */
Time calendars_slack(Calendars *calendars, const Demand *demand, Time now, Allocation *allocation)
{
    Time most = calendar_slack(calendars->of_counter[COUNTER_CORES], (int32_t)demand->cores);
    Time slack = 0;
    while (slack < most && try_start(calendars, demand, now,
                                     &(Window){slack + 1, .before = now + 1}, allocation) == now) {
        slack = TIME_NEVER;
        for (size_t i = COUNTER_FIRST_LICENCE; i < allocation->count; i++) {
            Share share = allocation->shares[i];
            Time lasts =
                calendar_slack(calendars->of_counter[share.counter], (int32_t)share.amount);
            slack = MIN(slack, lasts);
        }
    }
    return MIN(slack, most);
}
