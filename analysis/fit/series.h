/* Chains that a busy machine hides: a user's jobs that waited together and then ran strictly one
 * after another, though at some time there were nodes for more. */
#ifndef FRAGSIM_ANALYSIS_FIT_SERIES_H
#define FRAGSIM_ANALYSIS_FIT_SERIES_H

#include "analysis/fit/holds.h"

/* A copy of `holds` with these chains, to be freed; NULL on failure. */
InferredHold *series_infer(const UserCaps *caps, const InferredHold *holds, Error *error);

#endif
