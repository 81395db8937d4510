/* What lies behind include/fragsim/decision.h. A Policy's `pass` opens a decision, lets outside
 * code use it, and closes it. */
#ifndef FRAGSIM_POLICIES_PLUGIN_DECISION_H
#define FRAGSIM_POLICIES_PLUGIN_DECISION_H

#include "policies/plugin/view.h"

/* The policy must set `replans`, and for more than one fragsim_reserve, RESERVES_SEVERAL. */
void decision_open(FragsimDecision *decision, Scheduler *scheduler);
/* Outside a pass: nothing may be started or reserved. */
void decision_open_to_look(FragsimDecision *decision, Simulation *simulation);
void decision_close(FragsimDecision *decision);
void decision_free(FragsimDecision *decision);

/* In a mode's `arriving`: the job will ask for this one of its widths, its own for 0. */
int decision_widen_arrival(FragsimDecision *decision, RequestId request, int64_t nodes);

/* False when memory ran out. */
bool acts_add(Acts *acts, Act act);

#endif
