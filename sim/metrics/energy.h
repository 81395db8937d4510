/* The energy that a cluster's nodes draw over a replay's makespan. */
#ifndef FRAGSIM_SIM_METRICS_ENERGY_H
#define FRAGSIM_SIM_METRICS_ENERGY_H

#include "resources/cluster/cluster.h"
#include "sim/record.h"

/* True if every group of nodes has its watts. */
bool energy_is_known(const Cluster *cluster);

typedef struct {
    double kwh;         /* of the whole machine, idle nodes included */
    double *of_request; /* the caller's, zeroed: what each job's part of its nodes drew; or NULL */
} Energy;

/* The energy must be known, and the schedule must have jobs. If the record has attempts, it must
 * have their pieces. */
int energy_measure(Energy *energy, const Cluster *cluster, const Schedule *schedule,
                   const SiteRecord *record, Error *error);

#endif
