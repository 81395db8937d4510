/* A job's earliest start, straight from the running jobs. Each estimated end up to it costs a sweep
 * over them, but nothing is kept between queries: so it beats Releases where those are rare.
 */
#ifndef FRAGSIM_SIM_SHORTCUT_SWEEP_H
#define FRAGSIM_SIM_SHORTCUT_SWEEP_H

#include "resources/counts/releases.h"
#include "sim/ends.h"

/* As releases_earliest, unless that takes more than so many sweeps: then it gives false. */
bool sweep_for_shadow(const Ends *ends, int32_t lacking, size_t most_sweeps, bool simd,
                      Shadow *found);

#endif
