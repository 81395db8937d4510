#include "resources/cluster/cluster.h"

#include <math.h>

#define MOST_BYTES 4e18

Cluster cluster_uniform(NodeGroup *group, int32_t nodes, int32_t cores_per_node)
{
    *group = (NodeGroup){nodes, cores_per_node, .core_peak = NAN};
    return (Cluster){.groups = group,
                     .group_count = 1,
                     .nodes = nodes,
                     .cores = (int64_t)nodes * cores_per_node,
                     .cores_per_node = cores_per_node};
}

int64_t bytes_of_gib(double gib)
{
    return llround(fmin(gib * (1 << 30), MOST_BYTES));
}

/* A fraction takes a whole licence, unless it is only rounding. */
int64_t cluster_licence_need(const Cluster *cluster, size_t licence, int32_t cores, Error *error)
{
    const Licence *own = &cluster->licences[licence];
    if (own->only_parallel && cores == 1)
        return 0;
    double count = formula_evaluate(own->per_job, &(double){cores});
    if (count >= 0)
        return (int64_t)fmin(ceil(count - 1e-9), INT32_MAX);
    error_write(error, "per_job of '%s' gives ",
                span_excerpt(span_of(cluster->licence_names.spellings[licence])).text);
    if (isnan(count))
        error_append(error, "no number for np = %d", cores);
    else
        error_append(error, "%g for np = %d; expected 0 or more", count, cores);
    return FAIL_HERE(error, cluster->path, own->line);
}

Peaks cluster_peaks(const Cluster *cluster)
{
    double cores[2] = {0}; /* on nodes without GPUs, and with */
    double peaks[2] = {0};
    double gpus = 0;
    double gpus_fp64 = 0;
    for (const NodeGroup *group = cluster->groups; group < cluster->groups + cluster->group_count;
         group++) {
        double count = group->count;
        cores[group->gpus > 0] += count * group->cores;
        peaks[group->gpus > 0] += count * group->cores * group->core_peak;
        gpus += group->gpus ? count * group->gpus * group->gpu_peak : 0;
        gpus_fp64 += group->gpus ? count * group->gpus * group->gpu_fp64_peak : 0;
    }
    size_t plain = cores[0] > 0 ? 0 : 1;
    size_t beside = cores[1] > 0 ? 1 : 0;
    return (Peaks){peaks[0] + peaks[1] + gpus, peaks[0] + peaks[1] + gpus_fp64,
                   peaks[plain] / cores[plain], peaks[beside] / cores[beside],
                   cluster->gpus ? gpus / (double)cluster->gpus : 0};
}
