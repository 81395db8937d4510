/* A log as it ran, set on a site: the evidence from which a fit infers. */
#ifndef FRAGSIM_ANALYSIS_FIT_RECORDING_H
#define FRAGSIM_ANALYSIS_FIT_RECORDING_H

#include "analysis/fit/steps.h"
#include "resources/cluster/cluster.h"
#include "resources/events/events.h"

/* One job's time in the queue and on the machine. */
typedef struct {
    Time eligible;   /* as far as the log itself says */
    Time start, end; /* TIME_NONE if it has no recorded start */
    int64_t cores;   /* that it held, which are whole nodes unless they are shared */
    uint32_t place;
    bool is_tied; /* the log gives it a predecessor or a throttle, so nothing need be inferred */
} RecordedJob;

/* A partition, or the whole of a machine that has none. */
typedef struct {
    int64_t cores;
    int32_t node_size;
    bool shares_nodes;
    /* By the jobs of every partition that overlaps it, so that what is left was surely free. */
    Steps cores_used;
} RecordedPlace;

typedef struct {
    const Workload *workload;
    const Cluster *cluster;
    RecordedJob *stays; /* beside the jobs */
    RecordedPlace *places;
    size_t place_count;
} Recording;

/* `shares_nodes` holds where a partition does not say. Call recording_free whether or not it fails.
 */
int recording_init(Recording *recording, const Workload *workload, const Cluster *cluster,
                   bool shares_nodes, Error *error);
void recording_free(Recording *recording);

/* Fills in each place's use. Nodes that are down count as used, so that no job seems passed over
 * then. */
int recording_sum_use(Recording *recording, const Events *events, Error *error);

/* True if it waited for a reason that the log does not give. */
static inline bool stay_is_unexplained(const RecordedJob *stay)
{
    return stay->start != TIME_NONE && stay->start > stay->eligible && !stay->is_tied;
}

/* True if its partition had the cores for the job all through [from, to). */
bool recording_had_capacity(const Recording *recording, size_t job, Time from, Time to);

#endif
