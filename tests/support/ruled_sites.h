/* Seeded random sites with partitions, limits and held jobs. The tests' own account of each stands
 * beside the files that the commands would read. Times are in seconds; a limit of 0 is none. */
#ifndef FRAGSIM_TESTS_SUPPORT_RULED_SITES_H
#define FRAGSIM_TESTS_SUPPORT_RULED_SITES_H

#include "tests/support/sites.h"

enum { RULED_GROUPS = 4, RULED_PARTITIONS = 3, RULED_NODES = 16, RULED_JOBS = 60 };
enum { RULED_CORES = 4, RULED_OWNERS = 2, RULED_ARRAYS = 2 };

typedef struct {
    unsigned groups; /* a bit for each */
    int32_t tier, max_time, jobs_per_user;
    bool shares_nodes;
} RuledPartition;

typedef struct {
    int32_t nodes_per_job, jobs_per_user, nodes_per_user, cores_per_account;
} RuledQos;

typedef struct {
    int32_t jobs, gpus;
} RuledAccount;

typedef struct {
    int32_t job, lag;
    bool on_start;
} RuledDependency;

typedef struct {
    int32_t submit, cores, gpus, runtime, estimate, user, account, qos;
    unsigned partitions;  /* a bit for each */
    int32_t delay, array; /* the second is -1 for none */
    RuledDependency after[2];
    int32_t after_count;
    bool needs_any;
} RuledJob;

typedef struct {
    int32_t counts[RULED_GROUPS];
    RuledPartition partitions[RULED_PARTITIONS];
    RuledQos qos[RULED_OWNERS];
    RuledAccount accounts[RULED_OWNERS];
    int32_t throttles[RULED_ARRAYS];
    RuledJob jobs[RULED_JOBS];
    int32_t group_count, partition_count, job_count;
    bool shares_nodes; /* some partition does */
    Sources sources;
    ReplaySettings settings;
} RuledSite;

/* Free it with sources_free. */
void random_ruled_site(RuledSite *site, Random *random);

int32_t ruled_group_of(const RuledSite *site, int32_t node);
/* A bit for each partition in which the job could ever run. */
unsigned ruled_admitted(const RuledSite *site, const RuledJob *job);

/* A job on the machine. A partition of -1 is unknown. */
typedef struct {
    const RuledJob *job;
    int32_t cores, partition;
} RuledStay;

/* The cores that a job takes in a partition, unless it is spread. */
int32_t ruled_cores(const RuledSite *site, const RuledJob *job, int32_t partition);
/* Whether the last of these keeps within its limits beside the others. */
bool ruled_limits_hold(const RuledSite *site, const RuledStay *stays, size_t count);

/* What a plain scan at every instant gives each job; a start of -1 for one that is rejected. */
typedef struct {
    int32_t eligible, start, partition;
} RuledResult;

/* Under the settings' policy and reservations, in order of arrival or else shortest first. */
void ruled_reference(const RuledSite *site, RuledResult *results);

#endif
