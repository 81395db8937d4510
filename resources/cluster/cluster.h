/* A site as its cluster file has it: groups of nodes, licences, storage and checkpoints, and the
 * batch system's partitions, QOS, accounts and priorities. */
#ifndef FRAGSIM_RESOURCES_CLUSTER_CLUSTER_H
#define FRAGSIM_RESOURCES_CLUSTER_CLUSTER_H

#include "base/formula.h"
#include "base/io/yaml_tree.h"
#include "base/names.h"
#include "base/words.h"
#include "resources/cluster/limits.h"
#include "workloads/workload.h"

enum { MOST_NODE_GROUPS = 256, MOST_LICENCES = 64, MOST_PARTITIONS = 256 };

/* Of one node. */
typedef struct {
    bool is_known;
    double idle, busy; /* with no core running a rank, and with all */
    double sleep;      /* once it has been idle for `sleep_after` */
    Time sleep_after;  /* 0 if it never sleeps */
} Watts;

/* What the peaks follow from, as the file has it; NAN where it does not say. */
typedef struct {
    int64_t sockets;
    double streams, units, ghz;
    double cuda_cores, tensor_cores, tensor_order, gpu_ghz, fp64_tflops;
} Hardware;

#define HARDWARE_UNKNOWN ((Hardware){1, 1, 1, NAN, NAN, 0, NAN, NAN, NAN})

typedef struct {
    int32_t count;
    int32_t cores, gpus;        /* of one node */
    int64_t memory;             /* in bytes; 0 if it is not stated, and then sets no limit */
    double core_peak, gpu_peak; /* of one, in 10^9 operations a second; NAN if unknown */
    double gpu_fp64_peak;       /* the same on 64-bit reals */
    const char *name;           /* or NULL */
    Watts watts;
    Hardware hardware;
} NodeGroup;

/* Whether a partition's jobs take whole nodes or share them by the core. Unless it says,
 * --sharing decides. */
typedef enum { PARTITION_AS_RUN, PARTITION_NODES, PARTITION_CORES } PartitionSharing;

/* Partitions are made of whole groups, and may overlap. */
typedef struct {
    bool has_group[MOST_NODE_GROUPS];
    int64_t tier;     /* Slurm's PriorityTier: the jobs of a higher one come first; 1 by default */
    int64_t priority; /* PriorityJobFactor; 1 by default */
    PartitionSharing sharing;
    int64_t min_nodes; /* of a job; 0 by default */
    Limits limits;
    /* A QOS whose limits bind the partition's jobs, and replace the same limits of a job's own QOS;
     * or NAME_NONE. */
    uint32_t qos;
} Partition;

typedef struct {
    int64_t priority;    /* 0 by default */
    double usage_factor; /* scales what fair share counts; 1 by default */
    Limits limits;
} Qos;

typedef struct {
    uint32_t parent; /* an earlier account, or NAME_NONE for one below the root */
    int64_t shares;  /* 1 by default */
    /* Those for a job and for a user hold in the accounts below it too, unless a nearer account or
     * the member has its own. */
    Limits limits;
} Account;

/* A user in an account: Slurm's association. A user may be in several. One that a log has and the
 * cluster does not list has one share and no limits of their own. */
typedef struct {
    uint32_t user, account; /* in `user_names` and `account_names` */
    int64_t shares;         /* 1 by default */
    uint32_t default_qos;   /* for jobs that name none; or NAME_NONE */
    Limits limits;
} Member;

/* Slurm's multifactor priority. The comments give the defaults, which are Slurm's. */
typedef struct {
    int64_t age, fairshare, size, partition, qos; /* weights; 0 */
    Time max_age;                                 /* 7 days */
    Time half_life;                               /* of usage; 7 days; 0 if it never decays */
    Time period;                                  /* PriorityCalcPeriod; 5 minutes */
    bool favor_small;
} PriorityWeights;

/* Slurm's SchedulerParameters, under their own names and with their defaults. */
typedef struct {
    bool backfill;               /* SchedulerType is sched/backfill; true */
    Time sched_interval;         /* 60 s */
    Time batch_sched_delay;      /* 0, though Slurm's is 3 s */
    int64_t default_queue_depth; /* 100 */
    int64_t partition_job_depth; /* 0: no limit */
    Time bf_interval;            /* 30 s */
    Time bf_window;              /* 1 day */
    Time bf_resolution;          /* 60 s */
    int64_t bf_max_job_test;     /* 500 */
    int64_t bf_max_job_user, bf_max_job_part, bf_max_job_start; /* 0: no limit */
} SchedulerParameters;

/* A floating licence has one count for the whole machine. A node-locked one has a count on each
 * node, and a job takes its `per_job` on every one of its nodes. */
typedef struct {
    int64_t count; /* 0 if it is node-locked */
    bool is_node_locked;
    int32_t on_a_node[MOST_NODE_GROUPS]; /* by group */
    Formula *per_job;                    /* of np */
    char *formula_text;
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
    bool is_resizable;      /* it has one group, whose count a replay's `nodes` replaces */
    Names group_names;      /* owns the groups' names */
    /* Each array stands beside its names, which give its count. Names match in any letter case. */
    Names partition_names, qos_names, account_names;
    Partition *partitions; /* with none, any job may take any node */
    Qos *qos;
    Account *accounts;
    Names user_names;
    Member *members;
    size_t member_count;
    size_t partition_capacity, qos_capacity, account_capacity, member_capacity;
    /* For jobs that name none: the one marked so, else the QOS `normal`, else the first. They have
     * a meaning only where there are any. A QOS or an account that a job names and the cluster
     * lacks has no limits, no priority and one share. */
    uint32_t default_partition, default_qos;
    bool has_priority;        /* `priority` is stated, which makes `slurm` the default policy */
    PriorityWeights priority; /* these two hold the defaults otherwise */
    SchedulerParameters scheduler;
    Words files;   /* if it was read from a folder, those there that it came from */
    Text warnings; /* for the user, one a line */
} Cluster;

/* True if it matters to it whose a job is, and which partition and QOS the job names. */
static inline bool cluster_has_rules(const Cluster *cluster)
{
    return cluster->partition_names.count || cluster->qos_names.count ||
           cluster->account_names.count || cluster->has_priority;
}

/* To build one: cluster_init, then the parts, then cluster_finish. Call cluster_free whether or not
 * they fail. Each part starts with its defaults, and its pointer lasts until the next of its kind
 * is added. A partition, QOS or account that is there already is an error. */
int cluster_init(Cluster *cluster, Error *error);
/* `name` may be NULL. */
NodeGroup *cluster_add_group(Cluster *cluster, const char *name, int64_t count, int64_t cores,
                             Error *error);
int cluster_resize_group(Cluster *cluster, NodeGroup *group, int64_t count, int64_t cores,
                         Error *error);
/* Each job that names it takes one. */
Licence *cluster_add_licence(Cluster *cluster, Span name, Error *error);
int licence_set_formula(Licence *licence, const char *text, Error *error);
Partition *cluster_add_partition(Cluster *cluster, Span name, Error *error);
Qos *cluster_add_qos(Cluster *cluster, Span name, Error *error);
Account *cluster_add_account(Cluster *cluster, Span name, Error *error);
Member *cluster_add_member(Cluster *cluster, Span user, uint32_t account, Error *error);
/* NULL if the account does not list the user. */
Member *cluster_find_member(const Cluster *cluster, Span user, uint32_t account);
/* Sums the groups, and finds `cores_per_node`. */
int cluster_finish(Cluster *cluster, Error *error);

/* From a cluster file, or a folder of Slurm's printouts. The path must outlive it. Call
 * cluster_free whether or not it fails. */
int cluster_read(Cluster *cluster, const char *path, Error *error);
void cluster_free(Cluster *cluster);
/* Call cluster_free whether or not it fails. */
int cluster_copy(Cluster *copy, const Cluster *cluster, Error *error);
/* Makes the changes in a text such as "nodes.a.count=22 priority.age=0". */
int cluster_change(Cluster *cluster, const char *changes, Error *error);
/* As a cluster file of the newest version. */
void cluster_add_yaml(Text *out, const Cluster *cluster);
/* The `resources` of such a file, or of another that has them; `list` may be NULL. */
int cluster_read_licences(Cluster *cluster, const Node *list, Error *error);

/* Equal nodes and nothing else. It borrows `group`, and needs no freeing. */
Cluster cluster_uniform(NodeGroup *group, int32_t nodes, int32_t cores_per_node);
/* A cluster of one group with another count of nodes. It too borrows, and needs no freeing. */
Cluster cluster_resized(const Cluster *cluster, NodeGroup *group, int32_t nodes);

/* The most that any node has of a node-locked licence. */
int32_t licence_most_on_a_node(const Licence *licence);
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
