#include "sched/claims.h"

#include <stdlib.h>

#include "base/memory.h"

/* Nodes on which one job is alone for a stretch of time, by the limits. */
struct Opening {
    Booking held;      /* until its end; `from` is its start, and `request` the job */
    RequestId leaving; /* the partner that goes at its start, or NO_REQUEST */
    uint32_t pool;
    HalfClaim *claim;
};

static void add_opening(Scheduler *scheduler, uint32_t kind, Opening opening)
{
    Guests *guests = scheduler->guests;
    const Halving *halving = guests->halving;
    if (opening.claim->at || opening.held.from >= opening.held.until ||
        !halving->may_share(halving->context, kind,
                            guests->halves.tenants[opening.held.request].kind))
        return;
    if (ARRAY_RESERVE(guests->openings, guests->opening_capacity, guests->opening_count + 1))
        guests->openings[guests->opening_count++] = opening;
    else
        scheduler->failure = OUT_OF_MEMORY;
}

static void list_openings(Scheduler *scheduler, uint32_t kind)
{
    Halves *halves = &scheduler->guests->halves;
    scheduler->guests->opening_count = 0;
    for (size_t i = 0; i < halves->host_count; i++) {
        Host *host = &halves->hosts[i];
        Booking held = {scheduler->now, host->until, host->nodes, host->resident, host->allocation};
        add_opening(scheduler, kind, (Opening){held, NO_REQUEST, host->pool, &host->claim});
    }
    for (size_t i = 1; i < halves->couple_count; i++) {
        Couple *couple = &halves->couples[i];
        if (!couple->nodes)
            continue;
        RequestId last = couple->jobs[halves->tenants[couple->jobs[1]].until == couple->until];
        RequestId first = couple_partner(couple, last);
        Booking held = {halves->tenants[first].until, couple->until, couple->nodes, last,
                        couple->allocation};
        add_opening(scheduler, kind, (Opening){held, first, couple->pool, &couple->claim});
    }
}

/* Makes the openings that begin by a time seem idle, or with `undo` takes that back. */
static void lend_openings(Scheduler *scheduler, Time by, bool undo)
{
    const Guests *guests = scheduler->guests;
    Resources *resources = &scheduler->resources;
    for (size_t i = 0; i < guests->opening_count; i++) {
        Booking whole = guests->openings[i].held;
        Booking before = whole;
        if (whole.from > by)
            continue;
        before.until = whole.from;
        before.from = whole.from = scheduler->now;
        if (!undo)
            resources_let_go(resources, &whole);
        if (before.until > before.from)
            (undo ? resources_let_go : resources_hold)(resources, &before);
        if (undo)
            resources_hold(resources, &whole);
    }
}

/* The whole machine, until a time. */
static Booking barrier(Scheduler *scheduler, Time until)
{
    Booking all = {scheduler->now, until, 0, NO_REQUEST, NULL};
    const Vectors *vectors = scheduler->resources.vectors;
    if (!vectors)
        all.nodes = scheduler->table->machine.nodes;
    for (size_t i = 0; vectors && i < vectors->settings.pools->count; i++) {
        const Pool *pool = &vectors->settings.pools->pools[i];
        if (!resources_add_nodes(&scheduler->resources, &all, pool, pool->nodes))
            scheduler->failure = OUT_OF_MEMORY;
    }
    return all;
}

/* The earliest place from a time on, among idle nodes and the openings that have begun by then;
 * with TIME_NEVER, from now among them all. Nothing is booked. */
static bool find_place(Scheduler *scheduler, Booking *wanted, Time from)
{
    Resources *resources = &scheduler->resources;
    bool is_barred = from != TIME_NEVER && from > scheduler->now;
    Booking all = is_barred ? barrier(scheduler, from) : (Booking){0};
    if (scheduler->failure)
        return false;
    if (is_barred)
        resources_hold(resources, &all);
    lend_openings(scheduler, from, false);
    bool is_found = resources_reserve(resources, wanted, 0);
    if (is_found)
        resources_unbook(resources, wanted);
    lend_openings(scheduler, from, true);
    if (is_barred)
        resources_release(resources, &all);
    return is_found;
}

static Time next_opening(const Guests *guests, Time after)
{
    Time next = TIME_NEVER;
    for (size_t i = 0; i < guests->opening_count; i++)
        if (guests->openings[i].held.from > after)
            next = MIN(next, guests->openings[i].held.from);
    return next;
}

/* A job cannot move, so an opening that begins after its start is of no use to it. That matters
 * only where something is booked later, and the first place found may then be too early. */
static bool find_earliest(Scheduler *scheduler, Booking *reservation)
{
    const Booking wanted = *reservation;
    if (!find_place(scheduler, reservation, TIME_NEVER))
        return false;
    if (scheduler->resources.counts.releases ||
        next_opening(scheduler->guests, reservation->from) >= reservation->until)
        return true;
    for (Time from = reservation->from;;) {
        resources_forget(&scheduler->resources, reservation);
        *reservation = wanted;
        if (!find_place(scheduler, reservation, from))
            return false;
        if (reservation->from < (from = next_opening(scheduler->guests, from)))
            return true;
    }
}

/* The longest first, and of one job's the last to begin, which fewer others could use. */
static int by_worth(const void *first, const void *second)
{
    const Opening *a = first;
    const Opening *b = second;
    if (a->held.until != b->held.until)
        return COMPARE(b->held.until, a->held.until);
    if (a->held.request != b->held.request)
        return COMPARE(a->held.request, b->held.request);
    return a->held.from != b->held.from ? COMPARE(b->held.from, a->held.from)
                                        : COMPARE(a->leaving, b->leaving);
}

static void keep_openings_at(Guests *guests, Time time)
{
    size_t kept = 0;
    for (size_t i = 0; i < guests->opening_count; i++)
        if (guests->openings[i].held.from <= time && time < guests->openings[i].held.until)
            guests->openings[kept++] = guests->openings[i];
    if ((guests->opening_count = kept) > 1)
        qsort(guests->openings, kept, sizeof(Opening), by_worth);
}

/* For the time by which the job would outstay its partner. */
static void book_sequel(Scheduler *scheduler, Booking sequel, uint32_t pool)
{
    Resources *resources = &scheduler->resources;
    if (sequel.from >= sequel.until || resources->counts.releases)
        return;
    if (resources->vectors &&
        !resources_add_nodes(resources, &sequel, &resources->vectors->settings.pools->pools[pool],
                             (NodeRange){0, sequel.nodes}))
        return;
    resources_book(resources, &sequel);
    scheduler_list_booking(scheduler, &scheduler->guests->sequels, &sequel);
}

/* Gives how many of the nodes that it needs in a pool it has claimed. */
static int32_t claim_in(Scheduler *scheduler, const Booking *reservation, uint32_t pool,
                        int32_t nodes)
{
    const Guests *guests = scheduler->guests;
    int32_t left = nodes;
    for (size_t i = 0; left && i < guests->opening_count; i++) {
        const Opening *opening = &guests->openings[i];
        int32_t taken = MIN(left, opening->held.nodes);
        if (opening->pool != pool)
            continue;
        *opening->claim = (HalfClaim){MAX(reservation->from, 1), reservation->request};
        book_sequel(
            scheduler,
            (Booking){opening->held.until, reservation->until, taken, reservation->request, NULL},
            pool);
        left -= taken;
    }
    return nodes - left;
}

static int32_t claim_by_vector(Scheduler *scheduler, const Booking *reservation)
{
    const Pools *pools = scheduler->resources.vectors->settings.pools;
    Share *shares = reservation->allocation->shares;
    int32_t claimed = 0;
    for (size_t i = COUNTER_FIRST_LICENCE; i < reservation->allocation->count; i++) {
        if (shares[i].counter < pools->first_counter)
            continue;
        uint32_t pool = (uint32_t)(shares[i].counter - pools->first_counter);
        int32_t nodes = claim_in(scheduler, reservation, pool, (int32_t)shares[i].amount);
        shares[i].amount -= nodes;
        shares[COUNTER_CORES].amount -= (int64_t)nodes * pools->pools[pool].cores;
        shares[COUNTER_GPUS].amount -= (int64_t)nodes * pools->pools[pool].gpus;
        claimed += nodes;
    }
    return claimed;
}

bool claims_reserve(Scheduler *scheduler, Booking *reservation, Time latest)
{
    Resources *resources = &scheduler->resources;
    list_openings(scheduler, guests_kind(scheduler, reservation->request));
    if (!find_earliest(scheduler, reservation)) {
        reservation->from = CLOCK_LIMIT;
        return false;
    }
    if (reservation->from > latest) {
        resources_forget(resources, reservation);
        return false;
    }
    keep_openings_at(scheduler->guests, reservation->from);
    int32_t claimed = resources->vectors ? claim_by_vector(scheduler, reservation)
                                         : claim_in(scheduler, reservation, 0, reservation->nodes);
    reservation->nodes -= claimed;
    resources_book(resources, reservation);
    /* The shadow was found for all its nodes, and has followed the openings' return. */
    resources->counts.shadow.spare += claimed;
    resources->counts.shadow_nodes = 0;
    return true;
}

static void drop(HalfClaim *claim, RequestId request)
{
    if (claim->request == request)
        *claim = (HalfClaim){0};
}

void claims_drop(Scheduler *scheduler, RequestId request)
{
    Halves *halves = &scheduler->guests->halves;
    Bookings *sequels = &scheduler->guests->sequels;
    for (size_t i = 0; i < halves->host_count; i++)
        drop(&halves->hosts[i].claim, request);
    for (size_t i = 1; i < halves->couple_count; i++)
        drop(&halves->couples[i].claim, request);
    for (size_t i = sequels->count; i--;)
        if (sequels->items[i].request == request) {
            resources_cancel(&scheduler->resources, &sequels->items[i]);
            sequels->items[i] = sequels->items[--sequels->count];
        }
}
