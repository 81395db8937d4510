/* PBS Pro (and OpenPBS) and TORQUE as BatchSystems. */
#ifndef FRAGSIM_BATCH_PBS_H
#define FRAGSIM_BATCH_PBS_H

#include "batch/system.h"

extern const BatchSystem batch_pbs_pro, batch_torque;

#endif
