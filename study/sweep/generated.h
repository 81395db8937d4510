/* A study whose workload is generated: the model and the study's machines complete each other. */
#ifndef FRAGSIM_STUDY_SWEEP_GENERATED_H
#define FRAGSIM_STUDY_SWEEP_GENERATED_H

#include "study/sweep/contents.h"

/* Prepares the study's generator, and sets the machine in `defaults` for the cells that name
 * none. Errors have no line yet. */
int study_prepare_generator(Study *study, ReplaySettings *defaults, Error *error);

#endif
