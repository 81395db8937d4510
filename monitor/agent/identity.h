/* What a process is and whose: the tags of its samples. */
#ifndef FRAGSIM_MONITOR_AGENT_IDENTITY_H
#define FRAGSIM_MONITOR_AGENT_IDENTITY_H

#include "base/names.h"
#include "base/words.h"
#include "monitor/agent/slurm_job.h"
#include "monitor/store/sample.h"

/* Each is empty if it has none. */
typedef struct {
    TagText app, script, user;
    char uid[12];
    JobId job;
} Identity;

/* Looking a user up may go over the network, so each is looked up once. Start from {0}. */
typedef struct {
    Names uids;
    Words names;
} UserNames;

void user_names_free(UserNames *users);

/* It reads by pid, so it is of this process only if the reader can be updated afterwards. */
void identity_read(Identity *identity, const ProcessReader *reader, UserNames *users);

#endif
