/* How fast jobs run on halves, which no scheduler knows. */
#ifndef FRAGSIM_SIM_SPEEDS_H
#define FRAGSIM_SIM_SPEEDS_H

#include "sched/halving.h"

typedef struct {
    /* Compact time over the time beside a partner of that kind, or with NO_KIND beside none. */
    double (*speed)(void *context, uint32_t kind, uint32_t partner);
    /* Or NULL. The same as a site expects it, for HalvedJob's `promised`. */
    double (*promise)(void *context, uint32_t kind, uint32_t partner);
    void *context;
} Speeds;

/* A job on halves. Its clock stands still while it writes a checkpoint. */
typedef struct {
    Request asked; /* as it waited */
    Time estimate; /* with which it started */
    Time settled;  /* on its clock, which starts at 0 */
    double done;   /* of its work by then; and by its last checkpoint: */
    double saved;
    double speed;
    double promise; /* the speed that is expected */
} Pace;

#endif
