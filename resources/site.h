/* A machine that is more than a count of nodes, as it is known before a replay begins: with groups,
 * licences, shared nodes, partitions, limits, downtime or failures. */
#ifndef FRAGSIM_RESOURCES_SITE_H
#define FRAGSIM_RESOURCES_SITE_H

#include "resources/cluster/pools.h"
#include "resources/events/events.h"
#include "resources/limits/affiliations.h"
#include "resources/machine.h"
#include "resources/request.h"

typedef struct {
    const Cluster *cluster;
    const Events *events; /* or NULL */
    bool shares_nodes;    /* in the partitions that do not say; in a Site, whether all do */
    NodeChoice choice;
    Time mtbf; /* of one node; 0 for none */
    Time repair_time;
    int64_t seed;
    bool widens; /* some jobs may, and those take whole nodes even where others share */
} SiteModel;

/* A replay only reads it, so the trials of a mode share it. */
typedef struct {
    SiteModel model;
    Demands demands;
    Pools pools;
    /* The machine as policies, orders and modes see it: its cores in nodes of the usual size, or of
     * one core if all nodes are shared. A job's N is measured in these. */
    Machine machine;
    bool *rejected;           /* by job: whether it could never run */
    size_t maintenance_count; /* of the events of that kind that take nodes */
    Layout layout;
    Affiliations affiliations;
    uint32_t *admitted; /* by job: where it could run, among these; NULL if there are no rules */
    Interner partition_sets;
} Site;

/* The cluster and the events must outlive it, and it must not move. Call site_free whether or not
 * it fails. site_find_rejected completes it. */
int site_init(Site *site, SiteModel model, const Workload *workload, Error *error);
void site_free(Site *site);

static inline bool site_has_outages(const Site *site)
{
    return site->model.events || site->model.mtbf;
}

/* True if a job that fits the machine may yet have to wait for its partition or a limit. */
static inline bool site_restricts(const Site *site)
{
    return site->layout.count > 1 || site->layout.differ || site->affiliations.terms.tallies.count;
}

/* How many of `machine`'s nodes make a real one of the usual size. */
static inline int32_t site_node_size(const Site *site)
{
    return site->model.cluster->cores_per_node / site->machine.cores_per_node;
}

/* True if one number says what is free: the nodes of the only pool, or the cores. */
bool site_is_countable(const Site *site);
/* True if `machine` is all there is to it. */
bool site_is_plain(const Site *site);

/* The nodes of a booking, where jobs take them whole. */
int32_t site_whole_nodes(const Site *site, const Booking *booking);

#endif
