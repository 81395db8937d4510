/* Groups and partitions for the nodes that a log names. */
#ifndef FRAGSIM_ANALYSIS_FIT_GROUPS_H
#define FRAGSIM_ANALYSIS_FIT_GROUPS_H

#include "analysis/fit/node_use.h"

/* Adds them to a cluster that has no groups, and has its partitions if there are several. Gives 1;
 * or 0, with nothing added, if they come to more groups than a cluster may have. It reorders the
 * nodes.
 */
int groups_infer(Cluster *cluster, NodeUses *uses, Error *error);

/* Adds a group that these partitions share, and names it after them. */
NodeGroup *group_add_to(Cluster *cluster, const uint64_t *partitions, int64_t count, int64_t cores,
                        Error *error);

#endif
