/* A cluster of its own, for a what-if to change. */

#include <string.h>

#include "resources/cluster/cluster.h"

static bool copy_machine(Cluster *copy, const Cluster *cluster, Error *error)
{
    for (const NodeGroup *from = cluster->groups; from < cluster->groups + cluster->group_count;
         from++) {
        NodeGroup *group = cluster_add_group(copy, from->name, from->count, from->cores, error);
        if (!group)
            return false;
        const char *name = group->name;
        *group = *from;
        group->name = name;
    }
    for (size_t i = 0; i < cluster->licence_names.count; i++) {
        const Licence *from = &cluster->licences[i];
        Licence *licence =
            cluster_add_licence(copy, span_of(cluster->licence_names.spellings[i]), error);
        if (!licence || licence_set_formula(licence, from->formula_text, error) < 0)
            return false;
        licence->count = from->count;
        licence->is_node_locked = from->is_node_locked;
        memcpy(licence->on_a_node, from->on_a_node, sizeof licence->on_a_node);
        licence->only_parallel = from->only_parallel;
        licence->line = from->line;
    }
    return true;
}

static bool copy_rules(Cluster *copy, const Cluster *cluster, Error *error)
{
    bool whole = true;
    for (size_t i = 0; whole && i < cluster->partition_names.count; i++)
        if ((whole = cluster_add_partition(copy, span_of(cluster->partition_names.spellings[i]),
                                           error)))
            copy->partitions[i] = cluster->partitions[i];
    for (size_t i = 0; whole && i < cluster->qos_names.count; i++)
        if ((whole = cluster_add_qos(copy, span_of(cluster->qos_names.spellings[i]), error)))
            copy->qos[i] = cluster->qos[i];
    for (size_t i = 0; whole && i < cluster->account_names.count; i++)
        if ((whole =
                 cluster_add_account(copy, span_of(cluster->account_names.spellings[i]), error)))
            copy->accounts[i] = cluster->accounts[i];
    /* Users are named in the order of their first membership, so their numbers stay. */
    for (size_t i = 0; whole && i < cluster->member_count; i++) {
        const Member *from = &cluster->members[i];
        if ((whole = cluster_add_member(copy, span_of(cluster->user_names.spellings[from->user]),
                                        from->account, error)))
            copy->members[i] = *from;
    }
    return whole;
}

int cluster_copy(Cluster *copy, const Cluster *cluster, Error *error)
{
    if (cluster_init(copy, error) < 0 || !copy_machine(copy, cluster, error) ||
        !copy_rules(copy, cluster, error))
        return -1;
    copy->path = cluster->path;
    copy->name = cluster->name;
    copy->digest = cluster->digest;
    copy->nfs_servers = cluster->nfs_servers;
    copy->parallel_file_systems = cluster->parallel_file_systems;
    copy->checkpoint_interval = cluster->checkpoint_interval;
    copy->checkpoint_cost = cluster->checkpoint_cost;
    copy->default_partition = cluster->default_partition;
    copy->default_qos = cluster->default_qos;
    copy->has_priority = cluster->has_priority;
    copy->priority = cluster->priority;
    copy->scheduler = cluster->scheduler;
    return cluster_finish(copy, error);
}
