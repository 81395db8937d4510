/* The what-ifs that change jobs: a cap on time limits, and moves from one partition to another. */
#ifndef FRAGSIM_STUDY_REPLAY_CHANGED_JOBS_H
#define FRAGSIM_STUDY_REPLAY_CHANGED_JOBS_H

#include "resources/cluster/cluster.h"

/* A workload that borrows from another all that is not changed. */
typedef struct ChangedJobs ChangedJobs;

/* `max_time` may be 0 and `moves` NULL; moves need the cluster. */
ChangedJobs *changed_jobs_create(const Workload *workload, Time max_time, const char *moves,
                                 const Cluster *cluster, Error *error);
void changed_jobs_destroy(ChangedJobs *changed);
const Workload *changed_jobs_workload(const ChangedJobs *changed);

/* Takes the next FROM=TO from a list of moves. False at its end. `to` is empty if it is malformed.
 */
bool moves_take(Span *moves, Span *from, Span *to);

#endif
