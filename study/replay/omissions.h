/* Says what an input lacks, or holds in vain, where that shapes the answer. Each adds lines for the
 * user. */
#ifndef FRAGSIM_STUDY_REPLAY_OMISSIONS_H
#define FRAGSIM_STUDY_REPLAY_OMISSIONS_H

#include "profiles/pair_table.h"
#include "profiles/profile.h"
#include "workloads/workload.h"

/* A log with no estimates, or with node counts alone and no size for a node. */
void omissions_of_log(Text *lines, const Workload *workload);
/* For a replay that fragments: the apps that have no curve to follow. */
void omissions_of_curves(Text *lines, const Workload *workload, const Profile *profile);
/* The programs that have no partner, or that the workload names none. */
void omissions_of_pairs(Text *lines, const Workload *workload, const PairTable *table);
/* The jobs whose ranks no node could hold. */
void omissions_of_threads(Text *lines, const Workload *workload, int32_t cores_per_node);
/* For a replay with no cluster file. */
void omissions_of_cluster(Text *lines, const Workload *workload);

#endif
