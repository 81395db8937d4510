/* Finds a strategy for jobs that wait together, such as a batch.
 *
 * Which programs should wait for halves, and which should stay compact, depends on how their sizes
 * fit the machine. So the best stock strategy is changed a case at a time, and what shortens the
 * trial replays is kept. Unless estimates are exact, a change must do so over several guesses at
 * the run times: one that is fitted to a single guess wins there by luck. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_PAIRING_SEARCH_H
#define FRAGSIM_POLICIES_FRAGMENT_PAIRING_SEARCH_H

#include "policies/fragment/pairing/rehearsal.h"

/* For the first arrivals, before they are submitted. By their estimates and the outlook, the
 * strategy does no worse than running them all compact. False when memory ran out. */
bool search_first_strategy(Strategy *best, Rehearsal *rehearsal, const Simulation *simulation);
/* For the jobs that still wait, when the outlook has changed: the best of the stock strategies and
 * the one that it is given. */
bool search_next_strategy(Strategy *best, Rehearsal *rehearsal, const Simulation *simulation);

#endif
