/* The policy slurm as its rules read, with no short cut: a clock that ticks each second, priorities
 * from the whole history, and a count of the nodes taken in each second to come. It shares no code
 * with the policy. Jobs fill their nodes, and times are whole seconds. */
#ifndef FRAGSIM_TESTS_SUPPORT_SLURM_REFERENCE_H
#define FRAGSIM_TESTS_SUPPORT_SLURM_REFERENCE_H

#include <stdbool.h>

enum { SLURM_JOBS = 40, SLURM_USERS = 6, SLURM_ACCOUNTS = 3, SLURM_GROUPS = 2, SLURM_QOS = 2 };
/* Partition 0 has both groups of nodes, and partition 1 the second. */
enum { SLURM_PARTITIONS = 2 };

typedef struct {
    int submit, nodes, runtime, limit;
    int user; /* whose account is this modulo SLURM_ACCOUNTS */
    int qos;
    unsigned partitions; /* a bit for each */
    int most;            /* the top of its range, or 0 */
    int start;           /* what the reference finds */
    int held[SLURM_GROUPS];
} SlurmJob;

typedef struct {
    SlurmJob jobs[SLURM_JOBS]; /* by submit time */
    int nodes[SLURM_GROUPS], cores_per_node;
    int partition_count, tier[SLURM_PARTITIONS], partition_priority[SLURM_PARTITIONS];
    int qos_priority[SLURM_QOS], jobs_per_user[SLURM_QOS];
    int account_shares[SLURM_ACCOUNTS], user_shares[SLURM_USERS];
    int age, fairshare, size, partition, qos, max_age, half_life, period;
    int sched_interval, depth, bf_interval, bf_window, bf_resolution, bf_max_job_test;
} SlurmCase;

void slurm_reference(SlurmCase *site);

#endif
