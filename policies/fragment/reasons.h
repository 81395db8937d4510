/* What --explain says of a width that `adaptive` chose. */
#ifndef FRAGSIM_POLICIES_FRAGMENT_REASONS_H
#define FRAGSIM_POLICIES_FRAGMENT_REASONS_H

#include "policies/fragment/planner.h"
#include "policies/fragment/tuner.h"

/* At the job's arrival. `job` is as it was before the planner, which may have made no trials. */
void explain_width(Text *out, const OpenJob *job, const Tuner *tuner, const Planner *planner);

#endif
