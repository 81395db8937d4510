/* The source of the events that take nodes away: those of a file, and failures drawn at random. */
#ifndef FRAGSIM_SIM_OUTAGES_OUTAGES_H
#define FRAGSIM_SIM_OUTAGES_OUTAGES_H

#include "sim/state.h"

typedef struct Failures Failures;

typedef struct {
    Simulation *simulation;
    Time next;
    Failures *failures; /* NULL if there is only the downtime that the scheduler knows of */
} Outages;

/* Set `simulation` first. False when memory ran out; call outages_free either way. */
bool outages_init(Outages *outages, bool nodes_fail);
void outages_free(Outages *outages);

/* At the time `next`. */
void outages_take_instant(Outages *outages);

#endif
