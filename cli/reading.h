/* What the commands that take a workload say alike. */
#ifndef FRAGSIM_CLI_READING_H
#define FRAGSIM_CLI_READING_H

#include "study/replay/sources.h"

#define WORKLOAD_DETAILS \
    "A workload is an SWF log, the output of Slurm's sacct, a PBS accounting log, Batsim's JSON " \
    "or a job table, plain or gzipped; - is standard input. " \
    "Several files, or a folder, are read as one log."

void warn_of_bad_lines(const Workload *workload);
/* That too, and more. `cores_per_node` is 0 if the user gave none. */
void warn_of_reading(const Workload *workload, int64_t cores_per_node);

typedef struct {
    bool curves, pairs, cluster;
} SourceUses;

/* Of what the inputs hold that a replay cannot use. */
void warn_of_unused(const Sources *sources, SourceUses uses);
void warn_each(const Text *lines);

#endif
