/* The results by partition, account and user, as JSON, as CSV and for a terminal. */
#ifndef FRAGSIM_STUDY_REPLAY_BREAKDOWN_OUTPUT_H
#define FRAGSIM_STUDY_REPLAY_BREAKDOWN_OUTPUT_H

#include "study/replay/replay.h"

/* Adds by_partition, by_account and by_user. False when memory ran out. */
bool breakdown_add_json(cJSON *summary, const Breakdown *breakdown);
/* `off` is NULL if the replay does not fragment. */
void breakdown_add_csv(Text *out, const Replay *replay, const Replay *off);
/* Only the partitions and the accounts, where there are a few. */
void breakdown_add_table(Text *out, const Replay *replay, const Replay *off);

#endif
