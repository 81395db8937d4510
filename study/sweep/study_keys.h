/* Reading the keys of a study file, before anything that they name is read. */
#ifndef FRAGSIM_STUDY_SWEEP_STUDY_KEYS_H
#define FRAGSIM_STUDY_SWEEP_STUDY_KEYS_H

#include "study/sweep/contents.h"

/* Fills the study's settings and axes from its tree, and finds the files that they name. */
int study_read_keys(Study *study, Error *error);
/* The runs of the axes and repeats that have been read. */
size_t study_runs_so_far(const Study *study);

#endif
