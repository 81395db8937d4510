/* The pairing `adaptive`. Nothing here reads a later job, the true speeds, or the run time of a job
 * that has not ended. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_ADAPTIVE_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_ADAPTIVE_H

#include "policies/fragment/coscheduling.h"

typedef struct Matchmaker Matchmaker;

/* Sets the kinds' limits and the mode's `halving`. NULL when memory ran out. */
Matchmaker *matchmaker_create(Coscheduling *mode);
void matchmaker_destroy(Matchmaker *own);

/* As an Observer's. */
void matchmaker_arriving(Matchmaker *own, Simulation *simulation, RequestId first);
void matchmaker_passed(Matchmaker *own, Simulation *simulation);

#endif
