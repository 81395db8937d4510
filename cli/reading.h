/* What the commands that take a workload say alike. */
#ifndef FRAGSIM_CLI_READING_H
#define FRAGSIM_CLI_READING_H

#include "study/replay/surprises.h"

#define WORKLOAD_DETAILS \
    "A workload is an SWF log, the output of Slurm's sacct, a PBS accounting log, Batsim's JSON " \
    "or a job table, plain or gzipped; - is standard input. " \
    "Several files, or a folder, are read as one log."

/* These three warn of the surprises by the same names. */
void warn_of_bad_lines(const Workload *workload);
void warn_of_reading(const Workload *workload, int64_t cores_per_node);
void warn_of_unused(const Sources *sources, SourceUses uses);
void warn_each(const Text *lines);

#endif
