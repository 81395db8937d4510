/* Jobs that were passed over while nodes stood free for them, and so must have been held. */
#ifndef FRAGSIM_ANALYSIS_FIT_HOLDS_H
#define FRAGSIM_ANALYSIS_FIT_HOLDS_H

#include "analysis/fit/caps.h"

#define NO_JOB UINT32_MAX

typedef struct {
    Time until;       /* as recorded; TIME_NONE if it was not passed over */
    uint32_t follows; /* the job that ended then; or NO_JOB, for a fixed hold */
} InferredHold;

/* One for each job, to be freed; NULL on failure. */
InferredHold *holds_infer(const UserCaps *caps, Error *error);

typedef enum { USE_NO_HOLDS, USE_CHAINS, USE_ALL_HOLDS, HOLD_USES } HoldUse;

static inline bool hold_is_used(InferredHold hold, HoldUse use)
{
    return hold.until != TIME_NONE &&
           (hold.follows == NO_JOB ? use == USE_ALL_HOLDS : use != USE_NO_HOLDS);
}

/* The log's own holds, and those inferred. Call holds_free whether or not it fails. */
int holds_merge(Holds *merged, const Workload *log, const InferredHold *inferred, HoldUse use,
                Error *error);

#endif
