/* How a cluster's partitions lie on its nodes. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_LAYOUT_H
#define FRAGSIM_RESOURCES_CLUSTER_LAYOUT_H

#include "resources/cluster/partition_set.h"

typedef struct {
    int64_t tier, cores;
    /* Its usual node: of those that hold most of its cores, the first. */
    const NodeGroup *usual;
    PartitionSet neighbours; /* that share a node with it, and itself */
    bool shares_nodes;
} Extent;

typedef struct {
    size_t count; /* at least 1 */
    Extent *extents;
    uint8_t by_tier[MOST_PARTITIONS]; /* the order in which a job's are tried */
    bool some_share, all_share;
    bool differ; /* a job's partition has a say in what it gets */
} Layout;

/* `shares_nodes` holds for the partitions that do not say. False when memory ran out. */
bool layout_init(Layout *layout, const Cluster *cluster, bool shares_nodes);
void layout_free(Layout *layout);

PartitionSet partitions_of_group(const Cluster *cluster, size_t group);

/* The one of a set that is tried first, or NO_PARTITION. */
static inline size_t layout_first(const Layout *layout, const PartitionSet *set)
{
    for (size_t i = 0; i < layout->count; i++)
        if (partition_set_has(set, layout->by_tier[i]))
            return layout->by_tier[i];
    return NO_PARTITION;
}

/* Those that share a node with one of a set. */
PartitionSet layout_neighbours(const Layout *layout, PartitionSet set);

#endif
