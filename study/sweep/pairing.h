/* What a study's cells are compared over: repeats, a log's windows, or resampled logs. */
#ifndef FRAGSIM_STUDY_SWEEP_PAIRING_H
#define FRAGSIM_STUDY_SWEEP_PAIRING_H

#include "study/sweep/contents.h"

typedef enum {
    PAIRING_REPEATS,
    PAIRING_RESAMPLED,
    PAIRING_WARM, /* the whole log is replayed, and jobs count in the window of their submission */
    PAIRING_COLD  /* each window is replayed alone */
} Pairing;

const char *pairing_name(Pairing pairing);
Pairing pairing_of(const StudySettings *settings);

/* The study's own keys, beside `workload`, `also`, `baseline` and the options of `run`. */
extern const Option study_options[];

/* Refuses those that do not go together, or not with the workload, once that is read. */
int pairing_check(const Study *study, bool is_batch, Error *error);

#endif
