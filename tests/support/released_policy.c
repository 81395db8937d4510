/* A policy as a user wrote it with the released names. It goes by the count of free nodes alone,
 * and knows nothing of partitions, limits or holds. */
#include "compat/sim/policy.h"

static void pass(Sim *sim)
{
    start_from_head(sim);
    while (sim->free_nodes && sim->queue->length) {
        Place next = queue_find(sim->queue, (Gap){sim->free_nodes, sim->free_nodes, 0});
        if (next.request == NO_REQUEST)
            return;
        queue_remove(sim->queue, next);
        sim_start_request(sim, next.request);
    }
}

const Policy released_policy = {"by-nodes", .pass = pass};
