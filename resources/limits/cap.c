#include "resources/limits/cap.h"

static int64_t parts_to_cover(int64_t whole, int64_t part)
{
    return whole > 0 && part > 0 ? (whole - 1) / part + 1 : 0;
}

Charge charge_of(const Demand *demand, const Extent *partition, const Workload *workload,
                 size_t job)
{
    const NodeGroup *node = partition->usual;
    bool shares = partition->shares_nodes && !demand->is_spread;
    const JobExtra *extra = shares ? workload_extra(workload, job) : NULL;
    int64_t ranks =
        demand_ranks_in(demand, node->cores, node->memory ? node->memory : demand->memory);
    const int64_t needs[] = {
        parts_to_cover(demand->cores, node->cores), parts_to_cover(demand->ranks, ranks),
        parts_to_cover(demand->gpus, node->gpus), extra ? extra->sizes.nodes : 0};
    int64_t nodes = MAX(MAX(needs[0], needs[1]), MAX(needs[2], needs[3]));
    return (Charge){{[LIMIT_JOBS] = 1,
                     [LIMIT_NODES] = nodes,
                     [LIMIT_CORES] = shares ? demand->cores : nodes * node->cores,
                     [LIMIT_GPUS] = demand->gpus,
                     [LIMIT_TIME] = workload->jobs[job].estimate}};
}

/* In Slurm only a partition's QOS can limit what runs in it, so those limits have a QOS's words. */
const char *cap_reason(const Cap *cap)
{
    static const char *const of_qos[LIMIT_SCOPES][MEASURES] = {
        [PER_JOB] = {"QOSJobLimit", "QOSMaxNodePerJobLimit", "QOSMaxCpuPerJobLimit",
                     "QOSMaxGRESPerJob", "QOSMaxWallDurationPerJobLimit"},
        [PER_USER] = {"QOSMaxJobsPerUserLimit", "QOSMaxNodePerUserLimit", "QOSMaxCpuPerUserLimit",
                      "QOSMaxGRESPerUser"},
        [PER_ACCOUNT] = {"MaxJobsPerAccount", "MaxNodePerAccount", "MaxCpuPerAccount",
                         "MaxGRESPerAccount"},
        [IN_TOTAL] = {"QOSGrpJobsLimit", "QOSGrpNodeLimit", "QOSGrpCpuLimit", "QOSGrpGRES"}};
    static const char *const of_one_job[MEASURES] = {"AssocMaxJobsLimit", "AssocMaxNodePerJobLimit",
                                                     "AssocMaxCpuPerJobLimit", "AssocMaxGRESPerJob",
                                                     "AssocMaxWallDurationPerJobLimit"};
    static const char *const of_a_group[MEASURES] = {"AssocGrpJobsLimit", "AssocGrpNodeLimit",
                                                     "AssocGrpCpuLimit", "AssocGrpGRES"};
    if (cap->owner == OWNER_PARTITION && cap->scope == PER_JOB && cap->measure == LIMIT_NODES)
        return "PartitionNodeLimit";
    if (cap->owner == OWNER_PARTITION && cap->measure == LIMIT_TIME)
        return "PartitionTimeLimit";
    if (cap->owner == OWNER_PARTITION || cap->owner == OWNER_QOS)
        return of_qos[cap->scope][cap->measure];
    return cap->scope == PER_JOB || (cap->scope == PER_USER && cap->measure == LIMIT_JOBS)
               ? of_one_job[cap->measure]
               : of_a_group[cap->measure];
}

void measure_describe(Text *out, size_t measure, int64_t amount)
{
    static const char *const units[LIMIT_KINDS] = {"running job", "node", "core", "GPU"};
    if (measure < LIMIT_KINDS) {
        text_format(out, "%lld %s%s", (long long)amount, units[measure], plural(amount));
        return;
    }
    text_add_time(out, amount);
    text_add(out, " s");
}

void cap_describe(Text *out, const Cap *cap)
{
    static const char *const owners[] = {"partition", "QOS", "account", "association of"};
    static const char *const scopes[LIMIT_SCOPES] = {"for a job", "for each user",
                                                     "for each account", "in all"};
    text_format(out, "the %s '%s' allows ", owners[cap->owner],
                span_excerpt(span_of(cap->name)).text);
    measure_describe(out, cap->measure, cap->most);
    text_format(out, " %s (%s)", scopes[cap->scope], cap_reason(cap));
}
