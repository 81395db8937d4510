#include "policies/slurm/multifactor.h"

#include <stdlib.h>

#include "policies/slurm/associations.h"
#include "sched/pass.h"

bool multifactor_init(Multifactor *priorities, const Cluster *cluster, const Site *site)
{
    const Affiliations *affiliations =
        site && site->affiliations.of_job ? &site->affiliations : NULL;
    *priorities = (Multifactor){cluster, affiliations, cluster->priority,
                                .tree = {.half_life = cluster->priority.half_life}};
    for (size_t i = 0; i < cluster->partition_names.count; i++)
        priorities->top_partition = MAX(priorities->top_partition, cluster->partitions[i].priority);
    for (size_t i = 0; i < cluster->qos_names.count; i++)
        priorities->top_qos = MAX(priorities->top_qos, cluster->qos[i].priority);
    return !affiliations || !priorities->weights.fairshare ||
           (priorities->associations =
                associations_plant(&priorities->tree, cluster, affiliations));
}

void multifactor_free(Multifactor *priorities)
{
    fair_tree_free(&priorities->tree);
    free(priorities->associations);
}

/* The nodes that the job asked for, else those that its cores come to in the partition. */
static void find_size(JobTraits *traits, const Site *site, const Request *request)
{
    const JobExtra *extra = workload_extra(site->demands.workload, request->job);
    int64_t cores = demand_of_request(&site->demands, request, site->machine.cores_per_node).cores;
    traits->cores = (int32_t)MIN(cores, CORE_LIMIT);
    traits->nodes =
        extra && extra->sizes.nodes && request->curve == CURVE_NONE
            ? extra->sizes.nodes
            : nodes_needed(traits->cores, site->layout.extents[traits->partition].usual->cores);
}

JobTraits multifactor_traits(const Multifactor *priorities, const Scheduler *scheduler,
                             RequestId request, size_t partition)
{
    const Request *job = &scheduler->requests[request];
    JobTraits traits = {.partition = (uint32_t)partition,
                        .limits = scheduler_cohort(scheduler, request),
                        .user = NAME_NONE,
                        .width = job->nodes};
    if (!priorities->affiliations) {
        if (priorities->cluster->scheduler.bf_max_job_user)
            traits.user = job_table_user(scheduler->table, request);
        return traits;
    }
    traits.affiliation = priorities->affiliations->of_job[job->job];
    traits.user = priorities->affiliations->items[traits.affiliation].user_key;
    if (priorities->weights.size)
        find_size(&traits, scheduler->site, job);
    return traits;
}

static double size_factor(const Multifactor *priorities, const JobTraits *traits)
{
    const Cluster *cluster = priorities->cluster;
    double large =
        ((double)traits->nodes / cluster->nodes + (double)traits->cores / (double)cluster->cores) /
        2;
    return priorities->weights.favor_small ? MAX(1 - large, 0) : MIN(large, 1);
}

static double points_for(int64_t weight, int64_t priority, int64_t top)
{
    return top ? (double)priority / (double)top * (double)weight : 0;
}

Factors multifactor_factors(const Multifactor *priorities, const JobTraits *traits)
{
    const Cluster *cluster = priorities->cluster;
    const PriorityWeights *weights = &priorities->weights;
    Factors factors = {0};
    if (!priorities->affiliations)
        return factors;
    uint32_t qos = priorities->affiliations->items[traits->affiliation].qos;
    factors.points = size_factor(priorities, traits) * (double)weights->size;
    if (cluster->partition_names.count) {
        const Partition *partition = &cluster->partitions[traits->partition];
        factors.tier = partition->tier;
        factors.points +=
            points_for(weights->partition, partition->priority, priorities->top_partition);
    }
    if (qos != NAME_NONE)
        factors.points += points_for(weights->qos, cluster->qos[qos].priority, priorities->top_qos);
    if (priorities->associations)
        factors.association = priorities->associations[traits->affiliation];
    return factors;
}

void multifactor_advance(Multifactor *priorities, Time now)
{
    if (now < multifactor_next_period(priorities))
        return;
    priorities->now = now - now % priorities->weights.period;
    if (priorities->associations)
        fair_tree_update(&priorities->tree, priorities->now);
}

void multifactor_charge(Multifactor *priorities, const Scheduler *scheduler, const Booking *booking,
                        int sign)
{
    if (!priorities->associations)
        return;
    uint32_t affiliation =
        priorities->affiliations->of_job[scheduler->requests[booking->request].job];
    uint32_t qos = priorities->affiliations->items[affiliation].qos;
    int64_t cores = booking->allocation
                        ? allocation_cores(booking->allocation)
                        : (int64_t)booking->nodes * scheduler->table->machine.cores_per_node;
    double factor = qos == NAME_NONE ? 1 : priorities->cluster->qos[qos].usage_factor;
    multifactor_advance(priorities, scheduler->now);
    fair_tree_charge(&priorities->tree, priorities->associations[affiliation],
                     (double)(sign * cores) * factor, scheduler->now);
}
