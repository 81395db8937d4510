/* Where a job could ever run on a site, and how wide: what holds however idle the machine is. */
#ifndef FRAGSIM_RESOURCES_ADMISSIBLE_H
#define FRAGSIM_RESOURCES_ADMISSIBLE_H

#include "resources/site.h"

/* Sets the site's `rejected` and `admitted`. False when memory ran out. */
bool site_find_rejected(Site *site);
/* Says why a job is rejected, as "needs ...". */
void site_add_rejection(Text *out, const Site *site, size_t job);

static inline Charge site_charge(const Site *site, size_t job, const Demand *demand,
                                 size_t partition)
{
    return charge_of(demand, &site->layout.extents[partition], site->demands.workload, job);
}

/* The partitions that admit a job with this demand, which is its own or a wider one. */
PartitionSet site_partitions(const Site *site, size_t job, const Demand *demand);

/* A profile says nothing of jobs whose GPUs or memory decide their nodes. */
bool site_may_spread(const Site *site, size_t job);
/* Whether it may run in a partition whose nodes are shared. */
bool site_may_share(const Site *site, size_t job);
/* Whether a job could run on halves of so many nodes wherever it may be placed: on nodes of the
 * usual size, and in half of their memory and node-locked licences. */
bool site_may_halve(const Site *site, size_t job, int32_t nodes);
/* The most nodes to which a job may be spread in one of its partitions, within the limits and the
 * nodes that have its licences. */
int32_t site_most_nodes(const Site *site, size_t job);

#endif
