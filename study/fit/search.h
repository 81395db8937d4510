/* Which of the things inferred are kept, and under which policy and order: replays decide. */
#ifndef FRAGSIM_STUDY_FIT_SEARCH_H
#define FRAGSIM_STUDY_FIT_SEARCH_H

#include "study/fit/fit.h"

/* After fit_infer. It ends with fit_keep. */
int fit_search(Fit *fit, Error *error);

#endif
