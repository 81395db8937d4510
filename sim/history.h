/* Estimates from each user's last two finished jobs. */
#ifndef FRAGSIM_SIM_HISTORY_H
#define FRAGSIM_SIM_HISTORY_H

#include "sim/schedule.h"

/* One user's. Start from {0}. */
typedef struct {
    RequestId last[2]; /* the later first */
    uint32_t count;
} History;

/* These take the histories by user. Of jobs that
 * end together, the one submitted later counts as the later. */
void history_add(History *histories, const Schedule *schedule, RequestId ended);
/* Lowers an arriving job's estimate to the mean of the two run times at N, if there are two. */
void history_predict(const History *histories, Schedule *schedule, RequestId request);
/* The estimate that follows one which a job has outlived, after so many earlier corrections. It is
 * longer, up to the limit. */
Time history_corrected(Correction rule, Time outlived, size_t earlier, Time limit);
/* Sets a job's estimate back to its limit. */
void history_fall_back(Schedule *schedule, RequestId request);

#endif
