/* What co-scheduling does to the jobs of each program. */
#ifndef FRAGSIM_STUDY_REPLAY_SLOWED_H
#define FRAGSIM_STUDY_REPLAY_SLOWED_H

#include "base/folders/folder.h"
#include "sim/schedule.h"

#define SLOWED_FILE "slowed.csv"

typedef struct {
    double jobs, halved, slowed;
    double work, ran; /* on halves */
    double max_slowdown;
} ProgramSums;

/* Start from {0}. */
typedef struct {
    Names programs;
    ProgramSums *sums; /* beside them */
    size_t capacity;
} SlowedTally;

/* Counts the jobs that name a program and were submitted from then on. */
int slowed_add_schedule(SlowedTally *tally, const Schedule *schedule, Time from, Error *error);
int slowed_add_tally(SlowedTally *tally, const SlowedTally *more, Error *error);
void slowed_free(SlowedTally *tally);

/* Adds the file, with counts as means over the repeats; nothing for an empty tally. */
int slowed_write(Folder *folder, const SlowedTally *tally, size_t repeats, Error *error);

#endif
