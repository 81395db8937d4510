#include "sim/metrics/machine_use.h"

/* Unwidened, a job on shared nodes would have left no core idle. */
static int64_t extra_cores(const Schedule *schedule, const Layout *layout, const Attempt *attempt)
{
    RequestId request = attempt->request;
    size_t partition = schedule->partitions ? schedule->partitions[request] : 0;
    int64_t extra = schedule_extra_nodes(schedule, request);
    return extra && layout->extents[partition].shares_nodes
               ? attempt->cores - schedule_job(schedule, request)->cores
               : extra * schedule->machine.cores_per_node;
}

MachineUse machine_use_of_attempts(const Schedule *schedule, ReplaySite site)
{
    const SiteModel *model = &site.site->model;
    const Attempt *end = site.record->attempts + site.record->attempt_count;
    bool by_core = site.record->shares_nodes;
    MachineUse use = {model->cluster->cores,
                      .units = by_core ? model->cluster->cores : model->cluster->nodes};
    for (const Attempt *attempt = site.record->attempts; attempt < end; attempt++) {
        Time time = attempt->end - attempt->start;
        use.unit_time += (Wide)time * (by_core ? attempt->cores : attempt->nodes);
        use.allocated += (Wide)time * attempt->cores;
        use.used += (Wide)time * schedule_job(schedule, attempt->request)->cores;
        use.extra += (Wide)time * extra_cores(schedule, &site.site->layout, attempt);
        use.lost += (Wide)attempt->lost * attempt->cores;
        use.interrupted += attempt->is_interrupted;
    }
    return use;
}

/* A job that was given up did not do its work, and a job on larger or shared nodes needs fewer. */
bool machine_use_has_area_bound(ReplaySite site)
{
    if (!site.site)
        return true;
    const Cluster *cluster = site.site->model.cluster;
    if (site.site->layout.some_share && !site.site->layout.all_share)
        return false;
    for (size_t i = 0; !site.site->model.shares_nodes && i < cluster->group_count; i++)
        if (cluster->groups[i].cores != cluster->cores_per_node)
            return false;
    return !site.record->abandoned;
}
