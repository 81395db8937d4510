#include "batch/systems.h"

#include <string.h>

#include "batch/command.h"

enum { SLURM, PBS, PBS_PRO, TORQUE };

const char *batch_system_name(size_t index)
{
    static const char *const names[] = {"slurm", "pbs", "pbspro", "torque", NULL};
    return names[index];
}

/* Only PBS Pro and OpenPBS answer with `pbs_version = ...`. */
static const BatchSystem *installed_pbs(void)
{
    Exchange qstat = {0};
    Error unused;
    BATCH_RUN(&qstat, &unused, "qstat", "--version");
    bool is_pro = qstat.code < 0 || strstr(text_string(&qstat.output), "pbs_version") ||
                  strstr(text_string(&qstat.messages), "pbs_version");
    exchange_free(&qstat);
    return is_pro ? &batch_pbs_pro : &batch_torque;
}

const BatchSystem *batch_system_at(size_t index)
{
    static const BatchSystem *const systems[] = {
        [SLURM] = &batch_slurm, [PBS_PRO] = &batch_pbs_pro, [TORQUE] = &batch_torque};
    return index == PBS ? installed_pbs() : systems[index];
}
