/* How many nodes are down over time: counts add up, capped at the machine. */
#ifndef FRAGSIM_RESOURCES_EVENTS_DOWNTIME_H
#define FRAGSIM_RESOURCES_EVENTS_DOWNTIME_H

#include "resources/cluster/cluster.h"
#include "resources/events/events.h"

/* A stretch in which the counts stay the same, and are not all 0. */
typedef struct {
    Time start, end;
    int32_t nodes[DOWNTIME_KINDS];
} Downtime;

typedef struct {
    Downtime *items; /* in order, and never overlapping; the caller frees them */
    size_t count;
} Downtimes;

/* Of events in any order; with `only` below EVENT_KINDS, of that kind alone. False when memory ran
 * out. */
bool downtimes_find(Downtimes *downtimes, const Events *events, int32_t machine, EventKind only);

typedef struct {
    double mean_job_size;
    bool only_serial_jobs;
} JobMix;

/* k: the share of the running work that a failure costs. */
double failure_reach(const Event *failure, const Cluster *cluster, JobMix mix);

#endif
