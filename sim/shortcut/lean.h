/* The event loop for a plug-in's policy, in the replays for which a built-in one has the short cut.
 * The policy still makes every pass, and sees the same scheduler: its time, its counts, its jobs'
 * states and its running jobs, in the same order. Only the queue and the releases are the short
 * cut's, so the policy must search, start and reserve through the functions here. */
#ifndef FRAGSIM_SIM_SHORTCUT_LEAN_H
#define FRAGSIM_SIM_SHORTCUT_LEAN_H

#include "sim/state.h"

/* Takes a simulation that has not begun to its end, or to its scheduler's failure. */
void lean_run(Simulation *simulation);

/* The first waiting job, and the first that fits now; or NO_REQUEST. Neither is the one that has
 * the reservation, which is NO_REQUEST if there is none. */
RequestId lean_first(Lean *lean, RequestId reserved);
RequestId lean_first_to_fit(Lean *lean, RequestId reserved);

/* For a waiting job that fits. */
void lean_start(Lean *lean, RequestId request);
/* As scheduler_reserve. */
void lean_reserve(Lean *lean, RequestId request, Booking *reservation);

#endif
