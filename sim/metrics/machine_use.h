/* What became of the time of a machine in a replay. The sums are exact. */
#ifndef FRAGSIM_SIM_METRICS_MACHINE_USE_H
#define FRAGSIM_SIM_METRICS_MACHINE_USE_H

#include "resources/site.h"
#include "sim/record.h"

#define CORE_HOUR (3600.0 * SECOND)

/* The site is NULL where the schedule's machine is all that there is. */
typedef struct {
    const Site *site;
    const SiteRecord *record;
} ReplaySite;

typedef struct {
    int64_t cores; /* of the machine */
    /* Utilization is measured in nodes, or in cores where they are shared: */
    int64_t units;
    Wide unit_time;
    Wide allocated, used, extra, lost; /* core time */
    int64_t interrupted;
} MachineUse;

/* Sums the record's attempts, of which there must be some. */
MachineUse machine_use_of_attempts(const Schedule *schedule, ReplaySite site);
/* Whether the jobs' node time over the nodes is a bound on the makespan. */
bool machine_use_has_area_bound(ReplaySite site);

#endif
