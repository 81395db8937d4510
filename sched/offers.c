#include "sched/offers.h"

#include <stdlib.h>

#include "sched/scheduler.h"

static const JobKind *kind_offered(const Offer *offer)
{
    return &offer->scheduler->guests->halving->kinds[offer->kind];
}

/* For so much longer than its limit. False if the job surely cannot start on halves now. */
static bool make_offer(Offer *offer, Scheduler *scheduler, RequestId request, Time margin)
{
    const Request *job = &scheduler->requests[request];
    *offer = (Offer){scheduler, request, .kind = guests_kind(scheduler, request)};
    if (offer->kind == NO_KIND ||
        kind_offered(offer)->nodes > resources_widest(&scheduler->resources))
        return false;
    Time limit = job->halved ? job->estimate : halving_limit(kind_offered(offer), job->estimate);
    offer->until =
        scheduler->now + (Time)checkpoints_stretch(scheduler->rules->checkpoints, limit) + margin;
    offer->count = guests_list_hosts(scheduler, offer->kind, offer->until);
    offer->hosts = scheduler->guests->offered;
    return true;
}

/* With one reservation, only the hosts that leave before it give up nodes that it counts on. */
static bool fits_beside_shadow(const Offer *offer, const Counts *counts)
{
    int32_t idle = kind_offered(offer)->nodes;
    int32_t at_shadow = idle;
    for (const Host *host = offer->hosts; idle && host < offer->hosts + offer->count; host++) {
        int32_t taken = MIN(idle, host->nodes);
        idle -= taken;
        at_shadow -= host->until > counts->shadow.shadow ? taken : 0;
    }
    return idle <= counts->free_nodes &&
           (!counts->is_reserved || offer->until <= counts->shadow.shadow ||
            at_shadow <= counts->shadow.spare);
}

static void lend_first_hosts(const Offer *offer, int sign)
{
    int32_t left = kind_offered(offer)->nodes;
    for (size_t i = 0; left && i < offer->count; i++) {
        Host part = offer->hosts[i];
        left -= part.nodes = MIN(left, part.nodes);
        halves_lend(&offer->scheduler->guests->halves, &part, 1, sign);
    }
}

static Booking booking_for(const Offer *offer)
{
    return (Booking){offer->scheduler->now, offer->until, kind_offered(offer)->nodes,
                     offer->request, NULL};
}

/* By vector it also gives the booking an allocation, which says how many nodes of each pool. */
static bool place(const Offer *offer, Booking *booking)
{
    Halves *halves = &offer->scheduler->guests->halves;
    Resources *resources = halves->resources;
    bool fits;
    if (resources->vectors) {
        halves_lend(halves, offer->hosts, offer->count, 1);
        fits = vectors_place_spread(resources->vectors, booking);
        halves_lend(halves, offer->hosts, offer->count, -1);
    } else if (resources->counts.calendar) {
        lend_first_hosts(offer, 1);
        fits = resources_fit_now(resources, booking);
        lend_first_hosts(offer, -1);
    } else {
        fits = fits_beside_shadow(offer, &resources->counts);
    }
    return fits;
}

bool offer_fits(const Offer *offer)
{
    Booking booking = booking_for(offer);
    bool fits = place(offer, &booking);
    resources_forget(&offer->scheduler->resources, &booking);
    return fits;
}

static bool fits_compact(Scheduler *scheduler, const Booking *wanted)
{
    return !scheduler->requests[wanted->request].halved &&
           resources_fit_now(&scheduler->resources, wanted);
}

/* What a policy has added to the job's length counts on halves too. */
bool guests_fit_now(Scheduler *scheduler, RequestId request, Time until)
{
    Booking wanted = scheduler_wanted(scheduler, request);
    Time margin = until - wanted.until;
    Offer offer;
    wanted.until = until;
    return fits_compact(scheduler, &wanted) ||
           (make_offer(&offer, scheduler, request, margin) && offer_fits(&offer));
}

static void take_nodes(const Offer *offer, uint32_t pool, int32_t nodes)
{
    Halves *halves = &offer->scheduler->guests->halves;
    for (const Host *host = offer->hosts; nodes && host < offer->hosts + offer->count; host++) {
        int32_t taken = host->pool == pool ? MIN(nodes, host->nodes) : 0;
        if (taken)
            halves_join(halves, offer->request, host, taken);
        nodes -= taken;
    }
    if (nodes)
        halves_open(halves, offer->request, pool, nodes);
}

int hosts_by_stay(const void *first, const void *second)
{
    const Host *a = first;
    const Host *b = second;
    return a->until != b->until ? COMPARE(b->until, a->until) : COMPARE(a->resident, b->resident);
}

/* The allocation is not held itself. It stays with the booking, to say what the job is charged. */
static void take_allocation(const Offer *offer, const Booking *booking)
{
    Scheduler *scheduler = offer->scheduler;
    Vectors *vectors = scheduler->resources.vectors;
    Allocations *stock = &vectors->allotter.allocations;
    size_t first_pool = vectors->settings.pools->first_counter;
    Booking licences = *booking;
    if (!(licences.allocation = scheduler->guests->licences[offer->request] =
              allocations_take(stock)))
        return;
    if (offer->count)
        qsort(offer->hosts, offer->count, sizeof(Host), hosts_by_stay);
    for (size_t i = COUNTER_FIRST_LICENCE; i < booking->allocation->count; i++) {
        Share share = booking->allocation->shares[i];
        if (share.counter < first_pool)
            allocation_add(stock, licences.allocation, share.counter, share.amount);
        else
            take_nodes(offer, (uint32_t)(share.counter - first_pool), (int32_t)share.amount);
    }
    resources_hold(&scheduler->resources, &licences);
    booking->allocation->shares[COUNTER_CORES].amount =
        (int64_t)kind_offered(offer)->compact_nodes * scheduler->resources.cores_per_node;
}

/* Toward usage and limits, a job on halves counts as it would compact. */
static void start_on_halves(const Offer *offer, Booking booking)
{
    Scheduler *scheduler = offer->scheduler;
    halves_enter(&scheduler->guests->halves, offer->request, offer->kind, booking.until);
    if (booking.allocation)
        take_allocation(offer, &booking);
    else
        take_nodes(offer, 0, booking.nodes);
    booking.nodes = kind_offered(offer)->compact_nodes;
    scheduler_note_start(scheduler, &booking);
    if (scheduler->guests->halves.failed)
        scheduler->failure = OUT_OF_MEMORY;
}

static bool take_offer(const Offer *offer)
{
    Booking booking = booking_for(offer);
    if (!place(offer, &booking))
        return false;
    start_on_halves(offer, booking);
    return true;
}

/* Starts the job on halves if that fits and is chosen, or if it fits and the job `must` start. */
static bool try_halves(Scheduler *scheduler, RequestId request, bool fits_compact, bool must)
{
    const Halving *halving = scheduler->guests->halving;
    Offer offer;
    if (!make_offer(&offer, scheduler, request, 0))
        return false;
    if (!halving->choose)
        return take_offer(&offer);
    offer.fits_compact = fits_compact;
    if (!offer_fits(&offer))
        return false;
    return (halving->choose(halving->context, &offer) && take_offer(&offer)) ||
           (must && !fits_compact && make_offer(&offer, scheduler, request, 0) &&
            take_offer(&offer));
}

bool guests_try_start(Scheduler *scheduler, RequestId request)
{
    Booking booking = scheduler_wanted(scheduler, request);
    bool is_compact = fits_compact(scheduler, &booking);
    if (try_halves(scheduler, request, is_compact, true))
        return true;
    if (!is_compact || !resources_place_now(&scheduler->resources, &booking))
        return false;
    resources_hold(&scheduler->resources, &booking);
    scheduler_note_start(scheduler, &booking);
    return true;
}

/* What the reservation had booked may be of use to the jobs behind it. */
static void give_up(Scheduler *scheduler, const Booking *reservation)
{
    resources_forget(&scheduler->resources, reservation);
    scheduler->news.freed++;
    scheduler->news.early++;
}

void guests_start_reserved(Scheduler *scheduler, const Booking *reservation)
{
    RequestId request = reservation->request;
    bool asks_halves = scheduler->requests[request].halved;
    resources_unbook(&scheduler->resources, reservation);
    if (try_halves(scheduler, request, !asks_halves, true)) {
        give_up(scheduler, reservation);
    } else if (asks_halves) {
        start_on_halves(&(Offer){scheduler, request, .kind = guests_kind(scheduler, request)},
                        *reservation);
    } else {
        resources_hold(&scheduler->resources, reservation);
        scheduler_note_start(scheduler, reservation);
    }
}

bool guests_start_early(Scheduler *scheduler, const Booking *reservation)
{
    Offer offer;
    if (!make_offer(&offer, scheduler, reservation->request, 0) || !offer.count)
        return false;
    resources_unbook(&scheduler->resources, reservation);
    if (!try_halves(scheduler, reservation->request, false, false)) {
        resources_book(&scheduler->resources, reservation);
        return false;
    }
    give_up(scheduler, reservation);
    return true;
}
