#include "study/replay/costs.h"

#include <math.h>
#include <stdlib.h>

#include "sim/metrics/energy.h"

int replay_find_costs(Replay *replay, const Cluster *cluster, bool wants_breakdown, Error *error)
{
    const Schedule *schedule = &replay->schedule;
    bool has_energy = schedule->count && energy_is_known(cluster);
    Energy energy = {.kwh = NAN};
    if (has_energy && wants_breakdown &&
        !(energy.of_request = calloc(schedule->count, sizeof *energy.of_request)))
        return FAIL_MEMORY(error);
    int status =
        has_energy ? energy_measure(&energy, cluster, schedule, &replay->record, error) : 0;
    replay->metrics.energy_kwh = energy.kwh;
    if (status == 0 && wants_breakdown)
        status = breakdown_compute(&replay->breakdown, schedule, &replay->record, energy.of_request,
                                   error);
    free(energy.of_request);
    return status;
}
