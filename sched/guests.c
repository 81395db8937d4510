#include "sched/guests.h"

#include <stdlib.h>

#include "base/memory.h"

Guests *guests_create(Scheduler *scheduler)
{
    const Halving *halving = scheduler->rules->halving;
    size_t count = scheduler->table->count;
    Guests *guests = malloc(sizeof *guests);
    if (!guests)
        return NULL;
    *guests = (Guests){halving, .class_count = 1};
    if (halves_init(&guests->halves, &scheduler->resources, count) &&
        (scheduler->resources.vectors
             ? (guests->licences = (Allocation **)calloc(count + 1, sizeof(Allocation *))) != NULL
             : (guests->class_of = calloc(count + 1, 1)) &&
                   (guests->known = calloc(halving->kind_count + 1, 2))))
        return guests;
    guests_destroy(guests);
    return NULL;
}

void guests_destroy(Guests *guests)
{
    if (!guests)
        return;
    halves_free(&guests->halves);
    free(guests->offered);
    free((void *)guests->licences);
    free(guests->class_of);
    free(guests->known);
    free(guests->gaps);
    free(guests->openings);
    free(guests->sequels.items);
    free(guests);
}

size_t guests_list_hosts(Scheduler *scheduler, uint32_t kind, Time until)
{
    Guests *guests = scheduler->guests;
    const Halving *halving = guests->halving;
    const Halves *halves = &guests->halves;
    size_t count = 0;
    if (!ARRAY_RESERVE(guests->offered, guests->offered_capacity, halves->host_count + 1)) {
        scheduler->failure = OUT_OF_MEMORY;
        return 0;
    }
    for (size_t i = 0; i < halves->host_count; i++) {
        const Host *host = &halves->hosts[i];
        if ((!host->claim.at || until <= host->claim.at) &&
            (kind == NO_KIND || halving->may_share(halving->context, kind, host->kind)))
            guests->offered[count++] = *host;
    }
    return count;
}

static Booking licences_of(const Guests *guests, Booking booking)
{
    booking.allocation = guests->licences ? guests->licences[booking.request] : NULL;
    return booking;
}

void guests_release(Scheduler *scheduler, const Booking *booking)
{
    Booking licences = licences_of(scheduler->guests, *booking);
    halves_leave(&scheduler->guests->halves, booking->request);
    if (licences.allocation)
        resources_release(&scheduler->resources, &licences);
    resources_forget(&scheduler->resources, booking);
    if (scheduler->guests->halves.failed)
        scheduler->failure = OUT_OF_MEMORY;
}

void guests_retime(Scheduler *scheduler, Booking *booking, Time until)
{
    Booking licences = licences_of(scheduler->guests, *booking);
    halves_retime(&scheduler->guests->halves, booking->request, until);
    if (licences.allocation)
        resources_let_go(&scheduler->resources, &licences);
    booking->until = licences.until = until;
    if (licences.allocation)
        resources_hold(&scheduler->resources, &licences);
    if (scheduler->guests->halves.failed)
        scheduler->failure = OUT_OF_MEMORY;
}
