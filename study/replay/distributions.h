/* Small tables of a replay's waits, for its report. */
#ifndef FRAGSIM_STUDY_REPLAY_DISTRIBUTIONS_H
#define FRAGSIM_STUDY_REPLAY_DISTRIBUTIONS_H

#include "base/text.h"
#include "sim/schedule.h"

/* distributions.csv: quantiles of the wait and of the bounded slowdown. `off` may be NULL. */
int distributions_add_csv(Text *out, const Schedule *schedule, const Schedule *off, Error *error);
/* match.csv: the mean wait, as recorded and as replayed, of the jobs that have both. */
void match_add_csv(Text *out, const Schedule *schedule);

#endif
