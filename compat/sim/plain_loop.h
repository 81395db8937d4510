/* Released names; see sim/policy.h beside this. A policy's own loop had to give the schedule of its
 * `pass`, which now always serves. */
#ifndef FRAGSIM_COMPAT_SIM_PLAIN_LOOP_H
#define FRAGSIM_COMPAT_SIM_PLAIN_LOOP_H

#include "sim/policy.h"

typedef bool Admits(Sim *sim, const Request *job);

#define plain_loop(sim, pass, admits) ((void)(sim), (void)(pass), (void)(admits))

#endif
