/* A machine that is more than a count of nodes, as it is known before a replay begins: with groups,
 * licences, shared nodes, downtime or failures. */
#ifndef FRAGSIM_RESOURCES_SITE_H
#define FRAGSIM_RESOURCES_SITE_H

#include "resources/cluster/pools.h"
#include "resources/events/events.h"
#include "resources/machine.h"
#include "resources/request.h"

typedef struct {
    const Cluster *cluster;
    const Events *events; /* or NULL */
    bool shares_nodes;
    NodeChoice choice;
    Time mtbf; /* of one node; 0 for none */
    Time repair_time;
    int64_t seed;
} SiteModel;

/* A replay only reads it, so the trials of a mode share it. */
typedef struct {
    SiteModel model;
    Demands demands;
    Pools pools;
    /* The machine as policies, orders and modes see it: its cores in nodes of the usual size, or of
     * one core if nodes are shared. A job's N is measured in these. */
    Machine machine;
    bool *rejected;           /* by job: whether the whole machine could not hold it */
    size_t maintenance_count; /* of the events of that kind that take nodes */
} Site;

/* The cluster and the events must outlive it. Call site_free whether or not it fails. */
int site_init(Site *site, SiteModel model, const Workload *workload, Error *error);
void site_free(Site *site);

static inline bool site_has_outages(const Site *site)
{
    return site->model.events || site->model.mtbf;
}

/* True if one number says what is free: the nodes of the only pool, or the cores. */
bool site_is_countable(const Site *site);
/* True if `machine` is all there is to it. */
bool site_is_plain(const Site *site);

/* The nodes of a booking, where jobs take them whole. */
int32_t site_whole_nodes(const Site *site, const Booking *booking);

/* Says why a job is rejected, as "needs ...". */
void site_add_rejection(Text *out, const Site *site, size_t job);
/* A profile says nothing of jobs whose GPUs or memory decide their nodes. */
bool site_may_spread(const Site *site, size_t job);

#endif
