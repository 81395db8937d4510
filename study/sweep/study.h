/* A study file: a workload, and a grid of replays to run it under. */
#ifndef FRAGSIM_STUDY_SWEEP_STUDY_H
#define FRAGSIM_STUDY_SWEEP_STUDY_H

#include "study/sweep/contents.h"

/* Reads the file and all that it names. Call study_free whether or not it fails. */
int study_read(Study *study, const char *path, const Plugins *plugins, Error *error);
void study_free(Study *study);
bool study_is_batch(const Study *study);
cJSON *study_manifest(const Study *study);
/* True if some cell has a mode that fragments. */
bool study_fragments(const Study *study);
/* Whether the mode of some cell passes this test. */
bool study_has_mode(const Study *study, bool (*is_wanted)(const ReplaySettings *settings));
/* True if some cell or the baseline names a choice of a plug-in. */
bool study_chooses_plugins(const Study *study);

#endif
