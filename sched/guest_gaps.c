#include "sched/guest_gaps.h"

#include "base/memory.h"

enum { COMPACT_CLASS, MIXED_CLASS = MOST_CLASSES - 1 };

static uint8_t find_class(Guests *guests, const JobKind *kind, bool asks_halves)
{
    GuestClass own = {kind->like, asks_halves,
                      !asks_halves && kind->nodes < 2 * kind->compact_nodes, kind->stretch};
    size_t id = COMPACT_CLASS + 1;
    for (; id < MIN(guests->class_count, MIXED_CLASS); id++) {
        GuestClass *other = &guests->classes[id];
        if (other->like == own.like && other->asks_halves == own.asks_halves &&
            other->is_odd == own.is_odd) {
            other->stretch = MIN(other->stretch, own.stretch);
            return (uint8_t)id;
        }
    }
    guests->classes[id] = own;
    guests->class_count = id + 1;
    return (uint8_t)id;
}

void guests_classify(Scheduler *scheduler, RequestId request)
{
    Guests *guests = scheduler->guests;
    uint32_t kind = guests_kind(scheduler, request);
    bool asks_halves = scheduler->requests[request].halved;
    guests->class_of[request] = COMPACT_CLASS;
    if (kind == NO_KIND)
        return;
    uint8_t *known = &guests->known[2 * (size_t)kind + asks_halves];
    if (!*known)
        *known = find_class(guests, &guests->halving->kinds[kind], asks_halves);
    guests->class_of[request] = *known;
}

static Gaps idle_gaps(Scheduler *scheduler, size_t class_id)
{
    return resources_gaps(&scheduler->resources, class_id, queue_narrowest(scheduler->queue));
}

/* As if the nodes of all the hosts of a kind were idle. */
static Gaps gaps_beside(Scheduler *scheduler, size_t class_id, uint32_t kind)
{
    Guests *guests = scheduler->guests;
    const Counts *counts = &scheduler->resources.counts;
    size_t count = guests_list_hosts(scheduler, kind, 0);
    if (!counts->releases) {
        halves_lend(&guests->halves, guests->offered, count, 1);
        Gaps gaps = idle_gaps(scheduler, class_id);
        halves_lend(&guests->halves, guests->offered, count, -1);
        return gaps;
    }
    Gap *gap = counts->gaps;
    *gap = (Gap){counts->free_nodes, counts->shadow.spare, counts->shadow.shadow - counts->now};
    int32_t unclaimed = gap->nodes;
    for (const Host *host = guests->offered; host < guests->offered + count; host++) {
        gap->nodes += host->nodes;
        unclaimed += host->claim.at ? 0 : host->nodes;
        gap->spare += !host->claim.at && host->until > counts->shadow.shadow ? host->nodes : 0;
    }
    *gap = counts->is_reserved ? (Gap){gap->nodes, MIN(gap->spare, unclaimed), gap->length}
                               : (Gap){gap->nodes, gap->nodes, 0};
    return (Gaps){gap, 1};
}

/* Keeps the widest first. */
static void add_gap(Scheduler *scheduler, size_t *count, Gap gap)
{
    Guests *guests = scheduler->guests;
    size_t at = *count;
    if (!ARRAY_RESERVE(guests->gaps, guests->gap_capacity, at + 1)) {
        scheduler->failure = OUT_OF_MEMORY;
        return;
    }
    for (; at && guests->gaps[at - 1].nodes < gap.nodes; at--)
        guests->gaps[at] = guests->gaps[at - 1];
    guests->gaps[at] = gap;
    ++*count;
}

/* For jobs that ask to run compact: their own gaps, and those on halves in their measure. */
static Gaps gaps_either_way(Scheduler *scheduler, size_t class_id)
{
    const GuestClass *class = &scheduler->guests->classes[class_id];
    Checkpoints checkpoints = scheduler->rules->checkpoints;
    size_t count = 0;
    Gaps gaps = idle_gaps(scheduler, class_id);
    for (size_t i = 0; i < gaps.count; i++)
        add_gap(scheduler, &count, gaps.items[i]);
    gaps = gaps_beside(scheduler, class_id, class->like);
    for (const Gap *gap = gaps.items; gap < gaps.items + gaps.count; gap++) {
        Time work = checkpoints_work_within(checkpoints, MAX(MIN(gap->length, CLOCK_LIMIT), 0));
        Time compact = MIN((Time)((long double)work / class->stretch) + 1, MAX(work, 1));
        add_gap(scheduler, &count,
                (Gap){(gap->nodes + class->is_odd) / 2, (gap->spare + class->is_odd) / 2,
                      (Time)checkpoints_stretch(checkpoints, compact)});
    }
    return (Gaps){scheduler->guests->gaps, count};
}

/* No job takes fewer nodes or less time on halves, so the gaps beside all hosts hold any. */
Gaps guests_gaps(Scheduler *scheduler, size_t class_id)
{
    const Guests *guests = scheduler->guests;
    if (!scheduler->resources.open_halves || (guests->class_of && class_id == COMPACT_CLASS))
        return idle_gaps(scheduler, class_id);
    if (!guests->class_of || class_id >= MIXED_CLASS)
        return gaps_beside(scheduler, class_id, NO_KIND);
    const GuestClass *class = &guests->classes[class_id];
    return class->asks_halves ? gaps_beside(scheduler, class_id, class->like)
                              : gaps_either_way(scheduler, class_id);
}
