/* A replay of a fitted folder under both the fitted model and the plain one, which has no holds and
 * none of the folder's events. Some holds would move with the load, so the truth lies between. */
#ifndef FRAGSIM_STUDY_REPLAY_WHAT_IF_H
#define FRAGSIM_STUDY_REPLAY_WHAT_IF_H

#include "study/replay/fitted.h"
#include "study/replay/replay.h"

#define WHAT_IF_FILE "what_if.csv"

typedef struct {
    double fitted_wait, plain_wait; /* means, in seconds */
    /* From each model's own wait as it was fitted: -0.2 is a fifth shorter. NAN for other jobs. */
    double fitted_change, plain_change;
    const char *trust;
} WhatIf;

/* The mean wait under the plain model. */
int what_if_replay_plain(double *wait, const Fitted *fitted, ReplayInputs inputs,
                         ReplaySettings settings, Machine machine, Error *error);
/* `jobs` counts the rejected too. */
WhatIf what_if_of(const Fitted *fitted, double jobs, double fitted_wait, double plain_wait);

cJSON *what_if_json(const WhatIf *what_if);
void what_if_add_keys(Text *out);
void what_if_add_row(Text *out, const WhatIf *what_if, const ReplaySettings *settings);

#endif
