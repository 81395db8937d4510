/* The results by partition, account and user, as JSON, as CSV and for a terminal. */
#ifndef FRAGSIM_STUDY_REPLAY_BREAKDOWN_OUTPUT_H
#define FRAGSIM_STUDY_REPLAY_BREAKDOWN_OUTPUT_H

#include "study/replay/pair.h"

/* Adds by_partition, by_account and by_user. False when memory ran out. */
bool breakdown_add_json(cJSON *summary, const Breakdown *breakdown);
void breakdown_add_csv(Text *out, const Pair *pair);
/* Only the partitions and the accounts, where there are a few. */
void breakdown_add_table(Text *out, const Pair *pair);

#endif
