/* fragsim sweep --slurm */
#ifndef FRAGSIM_CLI_SWEEP_SLURM_H
#define FRAGSIM_CLI_SWEEP_SLURM_H

#include "cli/results.h"
#include "study/replay/plugins.h"

typedef struct {
    bool is_on, waits;
    int64_t shards;
    const char *partition, *account;
    Time time;
} SlurmSettings;

extern const Option slurm_options[];

/* For Command's check_given. */
int check_slurm_options(const StringList *given, const StringList *operands, Error *error);

typedef struct {
    const char *study, *out;
    int64_t threads;
    const ResultSettings *results;
    const Plugins *plugins;
} SlurmSweep;

/* 1 when every run is there, for the caller to merge; 0 when it has said what is in the queue. */
int sweep_on_slurm(const SlurmSweep *sweep, const SlurmSettings *settings, Error *error);

#endif
