/* Why a launch failed, in the words of its output. */
#ifndef FRAGSIM_NPB_RUNNER_LAUNCH_COMPLAINT_H
#define FRAGSIM_NPB_RUNNER_LAUNCH_COMPLAINT_H

#include "base/span.h"

typedef struct {
    Span line;     /* empty if nothing worth quoting was printed */
    bool is_cause; /* it reports a fault; otherwise it is only the last thing that was printed */
} Complaint;

/* fragsim-rank's own message, else the first line that reports a fault, else the last line.
 * Warnings are passed over, and so is what a launcher says of any rank that has failed. */
Complaint complaint_find(Span output);

#endif
