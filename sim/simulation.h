/* The clock of a replay. At each instant come all ends, then the outages, then all arrivals, then
 * the held jobs that become eligible, and then one pass of the scheduler. */
#ifndef FRAGSIM_SIM_SIMULATION_H
#define FRAGSIM_SIM_SIMULATION_H

#include "sim/state.h"

/* Gives every request of the schedule its start. On a site, the schedule is of the site's machine.
 */
int simulation_run(const SimSetup *setup, Error *error);

#endif
