/* Every rule of docs/scheduling.md, and the modes `idle` and `range`, by plain scans over all jobs.
 * It shares no code with the engine, and is far too slow for more than some hundred jobs. */
#ifndef FRAGSIM_TESTS_SUPPORT_MODEL_H
#define FRAGSIM_TESTS_SUPPORT_MODEL_H

#include "study/replay/replay.h"

/* Fails the test unless each start and width is the model's. For `always` and `adaptive` it takes
 * the widths from the replay. */
void assert_equals_model(const Replay *replay, ReplayInputs inputs);

#endif
