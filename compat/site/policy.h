/* Released names for a policy's `on_site` form; see sim/policy.h beside this. */
#ifndef FRAGSIM_COMPAT_SITE_POLICY_H
#define FRAGSIM_COMPAT_SITE_POLICY_H

#include <stdlib.h>

#include "sim/policy.h"

typedef Booking Claim;
typedef News SiteNews;

#define site_fits_now scheduler_fits_now
#define site_any_may_fit scheduler_any_may_fit
#define site_start scheduler_start_request
#define site_leeway scheduler_slack
#define site_obstacle scheduler_obstacle

static inline RequestId site_first_to_fit(Sim *sim, const Order *order)
{
    return scheduler_first_to_fit(sim, order).request;
}

static inline Claim *site_reserve(Sim *sim, RequestId request)
{
    Claim *claim = malloc(sizeof *claim);
    if (claim && scheduler_reserve(sim, request, 0, claim))
        return claim;
    sim->failure = claim ? sim->failure : OUT_OF_MEMORY;
    free(claim);
    return NULL;
}

static inline void site_cancel(Sim *sim, Claim *reservation)
{
    scheduler_cancel(sim, reservation);
    free(reservation);
}

/* A caller tells by the address whether it moved. */
static inline Claim *site_bring_forward(Sim *sim, RequestId request, Claim *reservation)
{
    Claim *moved = scheduler_move_up(sim, reservation, 0) ? malloc(sizeof *moved) : NULL;
    (void)request;
    if (!moved)
        return reservation;
    *moved = *reservation;
    free(reservation);
    return moved;
}

static inline void site_start_reserved(Sim *sim, RequestId request, Claim *reservation)
{
    (void)request;
    scheduler_start_reserved(sim, reservation);
    free(reservation);
}

static inline SiteNews site_news(const Sim *sim)
{
    return sim->news;
}

static inline const RequestId *site_newcomers(const Sim *sim, size_t *count)
{
    *count = sim->newcomers.count;
    return sim->newcomers.items;
}

#endif
