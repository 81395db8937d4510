#include "resources/cluster/layout.h"

#include <stdlib.h>

static bool has_group(const Cluster *cluster, size_t partition, size_t group)
{
    return !cluster->partition_names.count || cluster->partitions[partition].has_group[group];
}

PartitionSet partitions_of_group(const Cluster *cluster, size_t group)
{
    PartitionSet set = NO_PARTITIONS;
    for (size_t i = 0; i < MAX(cluster->partition_names.count, 1); i++)
        if (has_group(cluster, i, group))
            partition_set_add(&set, i);
    return set;
}

static int64_t cores_in_nodes_of(const Cluster *cluster, size_t partition, int32_t cores)
{
    int64_t sum = 0;
    for (size_t i = 0; i < cluster->group_count; i++)
        if (has_group(cluster, partition, i) && cluster->groups[i].cores == cores)
            sum += (int64_t)cluster->groups[i].count * cores;
    return sum;
}

static Extent extent_of(const Cluster *cluster, size_t partition, bool shares_nodes)
{
    Extent extent = {.usual = cluster->groups, .shares_nodes = shares_nodes};
    int64_t most = 0;
    if (cluster->partition_names.count) {
        const Partition *own = &cluster->partitions[partition];
        extent.tier = own->tier;
        if (own->sharing != PARTITION_AS_RUN)
            extent.shares_nodes = own->sharing == PARTITION_CORES;
    }
    for (size_t i = 0; i < cluster->group_count; i++) {
        const NodeGroup *group = &cluster->groups[i];
        if (!has_group(cluster, partition, i))
            continue;
        PartitionSet neighbours = partitions_of_group(cluster, i);
        int64_t alike = cores_in_nodes_of(cluster, partition, group->cores);
        partition_set_add_all(&extent.neighbours, &neighbours);
        extent.cores += (int64_t)group->count * group->cores;
        extent.usual = alike > most ? group : extent.usual;
        most = MAX(most, alike);
    }
    return extent;
}

static void insert_by_tier(Layout *layout, size_t partition)
{
    size_t at = partition;
    for (; at && layout->extents[layout->by_tier[at - 1]].tier < layout->extents[partition].tier;
         at--)
        layout->by_tier[at] = layout->by_tier[at - 1];
    layout->by_tier[at] = (uint8_t)partition;
}

bool layout_init(Layout *layout, const Cluster *cluster, bool shares_nodes)
{
    size_t count = MAX(cluster->partition_names.count, 1);
    *layout = (Layout){count, calloc(count, sizeof(Extent)), .all_share = true};
    for (size_t i = 0; layout->extents && i < count; i++) {
        Extent extent = layout->extents[i] = extent_of(cluster, i, shares_nodes);
        layout->some_share |= extent.shares_nodes;
        layout->all_share &= extent.shares_nodes;
        layout->differ |= extent.cores < cluster->cores;
        insert_by_tier(layout, i);
    }
    layout->differ |= layout->some_share && !layout->all_share;
    return layout->extents;
}

void layout_free(Layout *layout)
{
    free(layout->extents);
    layout->extents = NULL;
}

PartitionSet layout_neighbours(const Layout *layout, PartitionSet set)
{
    PartitionSet all = set;
    EACH_PARTITION (partition, &set)
        partition_set_add_all(&all, &layout->extents[partition].neighbours);
    return all;
}
