/* The clock of a replay. At each instant come all ends, then the outages, then all arrivals, then
 * the held jobs that become eligible, and then one pass of the scheduler. */
#ifndef FRAGSIM_SIM_SIMULATION_H
#define FRAGSIM_SIM_SIMULATION_H

#include "sim/state.h"

/* Gives every request of the schedule its start. On a site, the schedule is of the site's machine.
 */
int simulation_run(const SimSetup *setup, Error *error);

/* The same replay, for a caller that starts the jobs itself. */
typedef struct EventLoop EventLoop;

/* NULL when memory ran out. What the setup points to must outlive it. */
EventLoop *event_loop_create(const SimSetup *setup);
void event_loop_destroy(EventLoop *loop);
Simulation *event_loop_simulation(EventLoop *loop);

/* Makes the pass before which it stands, and goes on to just before the next in which jobs wait: 1,
 * 0 once all have ended, or -1. After the last two it only needs to be destroyed. */
int event_loop_advance(EventLoop *loop, Error *error);
/* True if jobs wait, none runs, and nothing more will happen that could help them. */
bool event_loop_is_stuck(EventLoop *loop);

#endif
