/* The cluster file: groups of nodes, licences, storage and checkpoints. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_CLUSTER_H
#define FRAGSIM_RESOURCES_CLUSTER_CLUSTER_H

#include "base/formula.h"
#include "base/io/yaml_tree.h"
#include "base/names.h"
#include "workloads/workload.h"

enum { MOST_NODE_GROUPS = 256, MOST_LICENCES = 64 };

typedef struct {
    int32_t count;
    int32_t cores, gpus;        /* of one node */
    int64_t memory;             /* in bytes; 0 if it is not stated, and then sets no limit */
    double core_peak, gpu_peak; /* of one, in 10^9 operations a second; NAN if unknown */
    double gpu_fp64_peak;       /* the same on 64-bit reals */
} NodeGroup;

typedef struct {
    int64_t count;
    Formula *per_job; /* of np */
    bool only_parallel;
    size_t line; /* of the formula */
} Licence;

typedef struct {
    const char *path; /* NULL unless it was read from a file */
    Excerpt name;
    Digest digest;
    NodeGroup *groups;
    size_t group_count;
    Names licence_names;
    Licence *licences;    /* beside their names */
    bool counts_may_lack; /* and are then 0, since only the batch system knows them */
    int64_t nfs_servers, parallel_file_systems;
    Time checkpoint_interval, checkpoint_cost;
    int32_t nodes;
    int64_t cores, gpus;
    int32_t cores_per_node; /* P: that of the nodes that hold most of the cores */
} Cluster;

/* The path must outlive it. Call cluster_free whether or not it fails. */
int cluster_read(Cluster *cluster, const char *path, Error *error);
void cluster_free(Cluster *cluster);
/* The `resources` of such a file, or of another that has them; `list` may be NULL. */
int cluster_read_licences(Cluster *cluster, const Node *list, Error *error);

/* Equal nodes and nothing else. It borrows `group`, and needs no freeing. */
Cluster cluster_uniform(NodeGroup *group, int32_t nodes, int32_t cores_per_node);

/* How many of a licence a job of so many cores takes; -1 if the formula gives no such count. */
int64_t cluster_licence_need(const Cluster *cluster, size_t licence, int32_t cores, Error *error);

/* In 10^9 operations a second; NAN if the file does not give the frequencies. */
typedef struct {
    double machine, machine_fp64;
    double core, core_beside_gpu, gpu; /* means over the nodes without GPUs, and with */
} Peaks;

Peaks cluster_peaks(const Cluster *cluster);

/* GiB as bytes, to the nearest. */
int64_t bytes_of_gib(double gib);

#endif
