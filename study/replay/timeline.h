#ifndef FRAGSIM_STUDY_REPLAY_TIMELINE_H
#define FRAGSIM_STUDY_REPLAY_TIMELINE_H

#include "sim/schedule.h"

/* Load and queue length as means over equal bins of time. `off` may be NULL. */
void timeline_add_csv(Text *out, const Schedule *schedule, const Schedule *off);

#endif
