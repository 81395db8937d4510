/* Which cores a rank gets. */
#ifndef FRAGSIM_NPB_RUNNER_RANK_BINDING_H
#define FRAGSIM_NPB_RUNNER_RANK_BINDING_H

#include <hwloc.h>

#include "npb_runner/request/layout.h"

/* Cuts the topology down to one emulated node: the `index`th of the largest kind of domain of
 * which there are `count`. Gives that kind's name, or NULL. */
const char *binding_emulate(hwloc_topology_t topology, int32_t count, int32_t index, Error *error);

/* Cuts a node of two cores or more down to its half 1 or 2. The halves have as many cores each, and
 * differ by at most one in any socket, NUMA node or cache. An odd core is in neither. */
int binding_halve(hwloc_topology_t topology, int32_t half, Error *error);

int32_t binding_core_count(hwloc_topology_t topology);
/* The CPUs of a core for each of the rank's threads, which the caller frees; or NULL. On a node
 * with too few cores, ranks share them. */
hwloc_bitmap_t binding_cpus(hwloc_topology_t topology, const char *placement, Seat seat,
                            int32_t threads, Error *error);

#endif
