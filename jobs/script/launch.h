/* What a class's program finds in its environment: where its ranks go, and the MPI timer. */
#ifndef FRAGSIM_JOBS_SCRIPT_LAUNCH_H
#define FRAGSIM_JOBS_SCRIPT_LAUNCH_H

#include "jobs/script/plan.h"

/* Adds the first lines of the script's function that starts `code`. */
int script_add_environment(Text *out, Plan *plan, const Run *run, const char *code, Error *error);

#endif
