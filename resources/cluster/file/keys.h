/* The keys of the cluster file, which its reader and its writer share. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_FILE_KEYS_H
#define FRAGSIM_RESOURCES_CLUSTER_FILE_KEYS_H

#include "base/options/option.h"
#include "resources/cluster/cluster.h"

enum { CLUSTER_FORMAT_VERSION = 2 };

/* A group as the file has it: with cores by the socket, and memory in GiB. */
typedef struct {
    int64_t count;
    double memory_gib;
    int64_t cores, gpus;
    Hardware hardware;
    Watts watts; /* NAN where the file does not say */
} GroupKeys;

GroupKeys group_keys_unset(void);
GroupKeys group_keys_of(const NodeGroup *group);
/* Sets all but the name. */
void group_keys_apply(const GroupKeys *keys, NodeGroup *group);

/* Of GroupKeys. */
extern const Option group_keys[], cpu_keys[], gpu_keys[], watts_keys[];
/* Of the structs of these names. Names, and keys that hold names, are not among them. */
extern const Option partition_keys[], qos_keys[], account_keys[], member_keys[], limit_keys[];
/* Of Cluster. */
extern const Option storage_keys[], checkpoint_keys[], priority_keys[], scheduler_keys[];

const char *partition_sharing_name(size_t index);

#endif
