/* What a study's cells are compared over: repeats, a log's windows, or resampled logs. */
#ifndef FRAGSIM_STUDY_SWEEP_SAMPLING_H
#define FRAGSIM_STUDY_SWEEP_SAMPLING_H

#include "study/sweep/contents.h"

typedef enum {
    SAMPLING_REPEATS,
    SAMPLING_RESAMPLED,
    SAMPLING_WARM, /* the whole log is replayed, and jobs count in the window of their submission */
    SAMPLING_COLD  /* each window is replayed alone */
} Sampling;

const char *sampling_name(Sampling sampling);
Sampling sampling_of(const StudySettings *settings);

/* The study's own keys, beside `workload`, `also`, `baseline` and the options of `run`. */
extern const Option study_options[];

/* Refuses those that do not go together, or not with the workload, once that is read. */
int sampling_check(const Study *study, bool is_batch, Error *error);

#endif
