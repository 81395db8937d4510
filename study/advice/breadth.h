/* The half of the check `broad` that asks whether a few jobs make the gain. */
#ifndef FRAGSIM_STUDY_ADVICE_BREADTH_H
#define FRAGSIM_STUDY_ADVICE_BREADTH_H

#include "study/advice/checked.h"
#include "study/advice/contrast.h"

/* For a metric that is a mean over jobs, and has gained. */
int breadth_find(Checked *finding, const Contrast *contrast, Metric metric, Error *error);

#endif
