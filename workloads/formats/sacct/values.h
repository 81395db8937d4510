/* Values as Slurm writes them. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_VALUES_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_VALUES_H

#include "workloads/workload.h"

/* `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`, or a number of `unit`. An empty cell, `UNLIMITED`
 * and the like give 0. */
int slurm_read_duration(Span text, const char *name, Time unit, Time *time, Error *error);
/* `48` or `1.5K`; an empty cell gives 0. */
int slurm_read_count(Span text, const char *name, int32_t *count, Error *error);
/* From a list such as `cpu=8,mem=4G,node=1,gres/gpu=2`. It sets only what is 0. */
int slurm_read_tres(Span text, const char *name, int32_t *cores, JobSizes *sizes, Error *error);
/* From ReqMem: `4G` for the job, `4Gn` for each node or `4Gc` for each CPU. 0 if it is none of
 * them. */
double slurm_asked_gibibytes(Span text, int32_t cores, int32_t nodes);
/* From a list such as `gpu:2` or `gpu:k80:2,mic:1`, which holds that many times. */
int32_t slurm_count_gpus(Span text, int32_t times);

#endif
