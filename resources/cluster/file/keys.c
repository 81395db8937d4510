#include "resources/cluster/file/keys.h"

#include <math.h>

#define MOST_WEIGHT 4294967295.0 /* as in Slurm */

#define GROUP(member) offsetof(GroupKeys, member)

const Option group_keys[] = {
    {"count", OPTION_INTEGER, GROUP(count), .least = 1, .most = NODE_LIMIT},
    {"memory-gib", OPTION_REAL, GROUP(memory_gib), .least = 1e-3, .most = 1e7},
    {0},
};

const Option cpu_keys[] = {
    {"sockets", OPTION_INTEGER, GROUP(hardware.sockets), .least = 1, .most = 1024},
    {"cores", OPTION_INTEGER, GROUP(cores), .least = 1, .most = CORES_PER_NODE_LIMIT},
    {"streams", OPTION_REAL, GROUP(hardware.streams), .least = 1, .most = 1e4},
    {"units", OPTION_REAL, GROUP(hardware.units), .least = 1, .most = 1e5},
    {"ghz", OPTION_REAL, GROUP(hardware.ghz), .least = 1e-3, .most = 100},
    {0},
};

const Option gpu_keys[] = {
    {"count", OPTION_INTEGER, GROUP(gpus), .most = 1024},
    {"cuda-cores", OPTION_REAL, GROUP(hardware.cuda_cores), .most = 1e9},
    {"tensor-cores", OPTION_REAL, GROUP(hardware.tensor_cores), .most = 1e9},
    {"tensor-order", OPTION_REAL, GROUP(hardware.tensor_order), .least = 1, .most = 1024},
    {"ghz", OPTION_REAL, GROUP(hardware.gpu_ghz), .least = 1e-3, .most = 100},
    {"fp64-tflops", OPTION_REAL, GROUP(hardware.fp64_tflops), .most = 1e6},
    {0},
};

const Option watts_keys[] = {
    {"idle", OPTION_REAL, GROUP(watts.idle), .most = 1e7},
    {"busy", OPTION_REAL, GROUP(watts.busy), .most = 1e7},
    {"sleep", OPTION_REAL, GROUP(watts.sleep), .most = 1e7},
    {"sleep-after", OPTION_DURATION, GROUP(watts.sleep_after), .least = 0},
    {0},
};

const Option partition_keys[] = {
    {"tier", OPTION_INTEGER, offsetof(Partition, tier), .most = MOST_WEIGHT},
    {"priority", OPTION_INTEGER, offsetof(Partition, priority), .most = MOST_WEIGHT},
    {"min-nodes", OPTION_INTEGER, offsetof(Partition, min_nodes), .most = NODE_LIMIT},
    {0},
};

const Option qos_keys[] = {
    {"priority", OPTION_INTEGER, offsetof(Qos, priority), .most = MOST_WEIGHT},
    {"usage-factor", OPTION_REAL, offsetof(Qos, usage_factor), .most = 1e9},
    {0},
};

const Option account_keys[] = {
    {"shares", OPTION_INTEGER, offsetof(Account, shares), .most = MOST_WEIGHT},
    {0},
};

const Option member_keys[] = {
    {"shares", OPTION_INTEGER, offsetof(Member, shares), .most = MOST_WEIGHT},
    {0},
};

#define LIMIT(name, scope, kind) \
    { \
        name, OPTION_INTEGER, offsetof(Limits, most[scope][kind]), .most = 1e15 \
    }

const Option limit_keys[] = {
    {"max-time", OPTION_DURATION, offsetof(Limits, max_time), .least = 0},
    LIMIT("max-nodes-per-job", PER_JOB, LIMIT_NODES),
    LIMIT("max-cores-per-job", PER_JOB, LIMIT_CORES),
    LIMIT("max-gpus-per-job", PER_JOB, LIMIT_GPUS),
    LIMIT("max-jobs-per-user", PER_USER, LIMIT_JOBS),
    LIMIT("max-nodes-per-user", PER_USER, LIMIT_NODES),
    LIMIT("max-cores-per-user", PER_USER, LIMIT_CORES),
    LIMIT("max-gpus-per-user", PER_USER, LIMIT_GPUS),
    LIMIT("max-jobs-per-account", PER_ACCOUNT, LIMIT_JOBS),
    LIMIT("max-nodes-per-account", PER_ACCOUNT, LIMIT_NODES),
    LIMIT("max-cores-per-account", PER_ACCOUNT, LIMIT_CORES),
    LIMIT("max-gpus-per-account", PER_ACCOUNT, LIMIT_GPUS),
    LIMIT("max-jobs-total", IN_TOTAL, LIMIT_JOBS),
    LIMIT("max-nodes-total", IN_TOTAL, LIMIT_NODES),
    LIMIT("max-cores-total", IN_TOTAL, LIMIT_CORES),
    LIMIT("max-gpus-total", IN_TOTAL, LIMIT_GPUS),
    {0},
};

const Option storage_keys[] = {
    {"nfs-servers", OPTION_INTEGER, offsetof(Cluster, nfs_servers), .most = 1e6},
    {"parallel-file-systems", OPTION_INTEGER, offsetof(Cluster, parallel_file_systems),
     .most = 1e6},
    {0},
};

const Option checkpoint_keys[] = {
    {"interval", OPTION_DURATION, offsetof(Cluster, checkpoint_interval), .least = 0},
    {"cost", OPTION_DURATION, offsetof(Cluster, checkpoint_cost), .least = 0},
    {0},
};

#define PRIORITY(member) offsetof(Cluster, priority.member)

const Option priority_keys[] = {
    {"age", OPTION_INTEGER, PRIORITY(age), .most = MOST_WEIGHT},
    {"fairshare", OPTION_INTEGER, PRIORITY(fairshare), .most = MOST_WEIGHT},
    {"size", OPTION_INTEGER, PRIORITY(size), .most = MOST_WEIGHT},
    {"partition", OPTION_INTEGER, PRIORITY(partition), .most = MOST_WEIGHT},
    {"qos", OPTION_INTEGER, PRIORITY(qos), .most = MOST_WEIGHT},
    {"max-age", OPTION_DURATION, PRIORITY(max_age), .least = 1},
    {"half-life", OPTION_DURATION, PRIORITY(half_life), .least = 0},
    {"period", OPTION_DURATION, PRIORITY(period), .least = 1},
    {"favor-small", OPTION_FLAG, .offset = PRIORITY(favor_small)},
    {0},
};

#define SCHEDULER(member) offsetof(Cluster, scheduler.member)

const Option scheduler_keys[] = {
    {"backfill", OPTION_FLAG, .offset = SCHEDULER(backfill)},
    {"sched-interval", OPTION_DURATION, SCHEDULER(sched_interval), .least = 1},
    {"batch-sched-delay", OPTION_DURATION, SCHEDULER(batch_sched_delay), .least = 0},
    {"bf-interval", OPTION_DURATION, SCHEDULER(bf_interval), .least = 1},
    {"bf-window", OPTION_DURATION, SCHEDULER(bf_window), .least = 1},
    {"bf-resolution", OPTION_DURATION, SCHEDULER(bf_resolution), .least = 1},
    {"default-queue-depth", OPTION_INTEGER, SCHEDULER(default_queue_depth), .least = 1,
     .most = 1e9},
    {"partition-job-depth", OPTION_INTEGER, SCHEDULER(partition_job_depth), .most = 1e9},
    {"bf-max-job-test", OPTION_INTEGER, SCHEDULER(bf_max_job_test), .least = 1, .most = 1e9},
    {"bf-max-job-user", OPTION_INTEGER, SCHEDULER(bf_max_job_user), .most = 1e9},
    {"bf-max-job-part", OPTION_INTEGER, SCHEDULER(bf_max_job_part), .most = 1e9},
    {"bf-max-job-start", OPTION_INTEGER, SCHEDULER(bf_max_job_start), .most = 1e9},
    {0},
};

const char *partition_sharing_name(size_t index)
{
    static const char *const names[] = {[PARTITION_AS_RUN] = "auto",
                                        [PARTITION_NODES] = "nodes",
                                        [PARTITION_CORES] = "cores",
                                        NULL};
    return names[index];
}

GroupKeys group_keys_unset(void)
{
    return (GroupKeys){.hardware = HARDWARE_UNKNOWN, .watts = {false, NAN, NAN, NAN, 0}};
}

GroupKeys group_keys_of(const NodeGroup *group)
{
    GroupKeys keys = {group->count,
                      (double)group->memory / (1 << 30),
                      group->cores / group->hardware.sockets,
                      group->gpus,
                      group->hardware,
                      group->watts.is_known ? group->watts : group_keys_unset().watts};
    return keys;
}

void group_keys_apply(const GroupKeys *keys, NodeGroup *group)
{
    const Hardware *parts = &keys->hardware;
    double order = parts->tensor_order;
    double tensor =
        parts->tensor_cores > 0 ? parts->tensor_cores * order * order * (2 * order - 1) : 0;
    group->count = (int32_t)keys->count;
    group->cores = (int32_t)(parts->sockets * keys->cores);
    group->gpus = (int32_t)keys->gpus;
    group->memory = bytes_of_gib(keys->memory_gib);
    group->hardware = *parts;
    group->core_peak = parts->streams * parts->units * parts->ghz;
    group->gpu_peak = (parts->cuda_cores + tensor) * parts->gpu_ghz;
    group->gpu_fp64_peak =
        isnan(parts->fp64_tflops) ? parts->cuda_cores * parts->gpu_ghz : 1000 * parts->fp64_tflops;
    group->watts = isnan(keys->watts.idle) ? (Watts){0} : keys->watts;
    group->watts.is_known = !isnan(keys->watts.idle);
    group->watts.sleep = isnan(group->watts.sleep) ? 0 : group->watts.sleep;
}
