#include "resources/halves.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool halves_init(Halves *halves, Resources *resources, size_t request_count)
{
    *halves = (Halves){resources, calloc(request_count + 1, sizeof(Tenant)), .couple_count = 1};
    return halves->tenants;
}

void halves_free(Halves *halves)
{
    free(halves->tenants);
    free(halves->hosts);
    free(halves->couples);
}

static Booking booking_of(const Halves *halves, int32_t nodes, Time until, Allocation *allocation)
{
    return (Booking){resources_now(halves->resources), until, nodes, NO_REQUEST, allocation};
}

/* Gives their allocation, if the resources are by vector. */
static Allocation *hold(Halves *halves, uint32_t pool, int32_t nodes, Time until)
{
    Resources *resources = halves->resources;
    Booking booking = booking_of(halves, nodes, until, NULL);
    if (resources->vectors &&
        !resources_add_nodes(resources, &booking, &resources->vectors->settings.pools->pools[pool],
                             (NodeRange){0, nodes}))
        halves->failed = true;
    else
        resources_hold(resources, &booking);
    return booking.allocation;
}

static void release(Halves *halves, int32_t nodes, Time until, Allocation *allocation)
{
    Booking booking = booking_of(halves, nodes, until, allocation);
    if (!halves->failed)
        resources_release(halves->resources, &booking);
}

/* Where a job's host in a pool is, or would go. */
static size_t place_of(const Halves *halves, RequestId resident, uint32_t pool)
{
    Time until = halves->tenants[resident].until;
    size_t at = 0;
    for (size_t left = halves->host_count + 1; left > 1; left -= left / 2) {
        const Host *host = &halves->hosts[at + left / 2 - 1];
        if (host->until != until
                ? host->until > until
                : host->resident < resident || (host->resident == resident && host->pool < pool))
            at += left / 2;
    }
    return at;
}

static bool is_host_at(const Halves *halves, size_t at, RequestId resident)
{
    return at < halves->host_count && halves->hosts[at].resident == resident &&
           halves->hosts[at].until == halves->tenants[resident].until;
}

/* Gives a job more nodes on which it is alone, or fewer. By count, the caller sees to holding
 * them, since most often they are held already. */
static void resize_host(Halves *halves, RequestId resident, uint32_t pool, int32_t added)
{
    const Tenant *tenant = &halves->tenants[resident];
    size_t at = place_of(halves, resident, pool);
    if (!ARRAY_RESERVE(halves->hosts, halves->host_capacity, halves->host_count + 1)) {
        halves->failed = true;
        return;
    }
    Host *host = &halves->hosts[at];
    if (!is_host_at(halves, at, resident) || host->pool != pool) {
        memmove(host + 1, host, (halves->host_count++ - at) * sizeof *host);
        *host = (Host){resident, tenant->kind, pool, 0, tenant->until, .allocation = NULL};
    }
    if (host->allocation)
        release(halves, host->nodes, host->until, host->allocation);
    host->nodes += added;
    halves->resources->open_halves += added;
    if (!host->nodes)
        memmove(host, host + 1, (--halves->host_count - at) * sizeof *host);
    else if (halves->resources->vectors)
        host->allocation = hold(halves, pool, host->nodes, host->until);
}

/* By count: nodes that were held until one time are held until another, where 0 is not at all. */
static void move_count(Halves *halves, int32_t nodes, Time before, Time after)
{
    if (halves->resources->vectors || before == after)
        return;
    if (before)
        release(halves, nodes, before, NULL);
    if (after)
        hold(halves, 0, nodes, after);
}

static Time later_end(const Halves *halves, const Couple *couple)
{
    return MAX(halves->tenants[couple->jobs[0]].until, halves->tenants[couple->jobs[1]].until);
}

/* 0 when memory ran out. */
static uint32_t take_couple(Halves *halves)
{
    uint32_t spare = halves->spare_couple;
    if (spare) {
        halves->spare_couple = halves->couples[spare].next[0];
        return spare;
    }
    if (ARRAY_RESERVE(halves->couples, halves->couple_capacity, halves->couple_count + 1))
        return (uint32_t)halves->couple_count++;
    halves->failed = true;
    return 0;
}

void halves_join(Halves *halves, RequestId request, const Host *host, int32_t nodes)
{
    Tenant *guest = &halves->tenants[request];
    Tenant *resident = &halves->tenants[host->resident];
    uint32_t index = take_couple(halves);
    if (!index)
        return;
    Couple *couple = &halves->couples[index];
    *couple = (Couple){{host->resident, request},
                       {resident->first_couple, guest->first_couple},
                       host->pool,
                       nodes,
                       MAX(resident->until, guest->until),
                       NULL,
                       host->claim};
    resident->first_couple = guest->first_couple = index;
    resize_host(halves, couple->jobs[0], couple->pool, -nodes);
    move_count(halves, nodes, resident->until, couple->until);
    if (halves->resources->vectors)
        couple->allocation = hold(halves, couple->pool, nodes, couple->until);
}

void halves_open(Halves *halves, RequestId request, uint32_t pool, int32_t nodes)
{
    resize_host(halves, request, pool, nodes);
    move_count(halves, nodes, 0, halves->tenants[request].until);
}

static void unlink_couple(Halves *halves, RequestId request, uint32_t index)
{
    uint32_t *link = &halves->tenants[request].first_couple;
    for (bool is_found = false; !is_found;) {
        Couple *couple = &halves->couples[*link];
        uint32_t *next = &couple->next[couple->jobs[1] == request];
        if ((is_found = *link == index))
            *link = *next;
        link = next;
    }
}

/* The partner has the nodes to itself again. */
static void part(Halves *halves, RequestId request, uint32_t index)
{
    Couple *couple = &halves->couples[index];
    RequestId partner = couple_partner(couple, request);
    unlink_couple(halves, request, index);
    unlink_couple(halves, partner, index);
    if (couple->allocation)
        release(halves, couple->nodes, couple->until, couple->allocation);
    move_count(halves, couple->nodes, couple->until, halves->tenants[partner].until);
    resize_host(halves, partner, couple->pool, couple->nodes);
    couple->nodes = 0;
    couple->next[0] = halves->spare_couple;
    halves->spare_couple = index;
}

void halves_leave(Halves *halves, RequestId request)
{
    Tenant *tenant = &halves->tenants[request];
    for (size_t at = place_of(halves, request, 0);
         !halves->failed && is_host_at(halves, at, request);) {
        move_count(halves, halves->hosts[at].nodes, tenant->until, 0);
        resize_host(halves, request, halves->hosts[at].pool, -halves->hosts[at].nodes);
    }
    while (tenant->first_couple)
        part(halves, request, tenant->first_couple);
    tenant->until = 0;
}

void halves_retime(Halves *halves, RequestId request, Time until)
{
    Tenant *tenant = &halves->tenants[request];
    Time before = tenant->until;
    for (size_t at; !halves->failed && until != before &&
                    is_host_at(halves, at = place_of(halves, request, 0), request);) {
        Host host = halves->hosts[at];
        resize_host(halves, request, host.pool, -host.nodes);
        tenant->until = until;
        resize_host(halves, request, host.pool, host.nodes);
        tenant->until = before;
        move_count(halves, host.nodes, before, until);
    }
    tenant->until = until;
    for (uint32_t index = tenant->first_couple; index;) {
        Couple *couple = &halves->couples[index];
        release(halves, couple->nodes, couple->until, couple->allocation);
        couple->until = later_end(halves, couple);
        couple->allocation = hold(halves, couple->pool, couple->nodes, couple->until);
        index = couple->next[couple->jobs[1] == request];
    }
}

void halves_lend(Halves *halves, const Host *hosts, size_t count, int sign)
{
    for (const Host *host = hosts; !halves->failed && host < hosts + count; host++) {
        Booking booking = booking_of(halves, host->nodes, host->until, host->allocation);
        Booking claimed = booking;
        claimed.from = MAX(host->claim.at, booking.from);
        if (host->claim.at && sign < 0)
            resources_unbook(halves->resources, &claimed);
        (sign > 0 ? resources_let_go : resources_hold)(halves->resources, &booking);
        if (host->claim.at && sign > 0)
            resources_book(halves->resources, &claimed);
    }
}
