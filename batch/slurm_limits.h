/* What a Slurm partition and the cluster's configuration allow. */
#ifndef FRAGSIM_BATCH_SLURM_LIMITS_H
#define FRAGSIM_BATCH_SLURM_LIMITS_H

#include "batch/system.h"

int slurm_limits(const BatchTarget *target, BatchLimits *limits, Error *error);
int slurm_count_licences(const BatchTarget *target, LicenceCensus *census, Error *error);

/* Fills in the default partition's name, if `name` is "". */
int slurm_name_partition(char *name, size_t capacity, Error *error);

/* The word after `NAME=` or `NAME = ` in what scontrol shows; empty if there is none. */
Span slurm_setting(const Text *shown, const char *name);

#endif
