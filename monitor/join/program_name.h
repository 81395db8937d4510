/* What a process counts as, when a job's main program is sought. */
#ifndef FRAGSIM_MONITOR_JOIN_PROGRAM_NAME_H
#define FRAGSIM_MONITOR_JOIN_PROGRAM_NAME_H

#include "base/types.h"

/* Shells, launchers and their daemons, which only start the programs of a job. */
bool program_is_launcher(const char *app);
/* Whether the name, such as a.out, says so little that two users' are not the same program. */
bool program_is_nameless(const char *name);

#endif
