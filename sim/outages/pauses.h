/* The times in which the scheduler starts no job. */
#ifndef FRAGSIM_SIM_OUTAGES_PAUSES_H
#define FRAGSIM_SIM_OUTAGES_PAUSES_H

#include "resources/site.h"

/* Start from {0}. */
typedef struct {
    size_t next_event;
    Time until; /* the end of the last that has begun */
} Pauses;

/* True if one is on. `now` must not go back, and `site` may be NULL. */
static inline bool pauses_hold(Pauses *pauses, const Site *site, Time now)
{
    const Events *events = site ? site->model.events : NULL;
    for (; events && pauses->next_event < events->count &&
           events->items[pauses->next_event].start <= now;
         pauses->next_event++)
        if (events->items[pauses->next_event].kind == EVENT_PAUSED)
            pauses->until = MAX(pauses->until, events->items[pauses->next_event].end);
    return now < pauses->until;
}

#endif
