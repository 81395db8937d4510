/* An amount over time, such as the cores in use, summed from the periods that add to it. */
#ifndef FRAGSIM_ANALYSIS_FIT_STEPS_H
#define FRAGSIM_ANALYSIS_FIT_STEPS_H

#include "base/types.h"

typedef struct {
    Time at;
    int64_t level; /* from then until the next step */
} Step;

/* Start from {0}. Like a Text, it notes when memory runs out. */
typedef struct {
    Step *items;
    size_t count, capacity;
    bool failed;
} Steps;

void steps_free(Steps *steps);
void steps_add(Steps *steps, Time from, Time to, int64_t amount);
/* Call it once, before the functions below. The first step is then a level of 0 since ever, and the
 * last a level of 0 for ever. False when memory ran out. */
bool steps_finish(Steps *steps);

/* The step that holds just before `time`. */
const Step *steps_before(const Steps *steps, Time time);
/* The highest level in [from, to). */
int64_t steps_peak(const Steps *steps, Time from, Time to);
/* The end of the last stretch in [from, to) at which the level is above `most`; or else `from`. */
Time steps_last_above(const Steps *steps, int64_t most, Time from, Time to);

#endif
