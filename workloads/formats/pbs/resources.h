/* The ways in which PBS Pro and TORQUE write what a job got or asked for. Each parser gives false
 * for text that it cannot read, and zeros for empty text. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_PBS_RESOURCES_H
#define FRAGSIM_WORKLOADS_FORMATS_PBS_RESOURCES_H

#include "base/names.h"
#include "base/nodes.h"
#include "base/number.h"

/* Sums stop growing once they are above CORE_LIMIT. */
typedef struct {
    int64_t nodes, cores, gpus;
} PbsAmounts;

/* `n1/0+n1/1`, `n1/0-3,8` or `n1/0*4`. It gives the cores only. */
bool pbs_parse_hosts(Span text, PbsAmounts *amounts);
/* The different hosts in such a list; -1 when memory ran out. */
int64_t pbs_count_hosts(Span text);
/* `(n1:ncpus=4:ngpus=1)+(n2[0]:ncpus=2+n2[1]:ncpus=2)`. It gives no nodes. */
bool pbs_parse_vnodes(Span text, PbsAmounts *amounts);
/* TORQUE's `2:ppn=8:gpus=1+n7:ppn=4`, or PBS Pro's `2:ncpus=8:ngpus=1+ncpus=4`. */
bool pbs_parse_request(Span text, PbsAmounts *amounts);
/* From `2:ncpus=8:mpiprocs=2:ompthreads=4`. Zeros unless every chunk names the same threads. */
Ranks pbs_ranks_asked(Span select);
/* A whole number. */
bool pbs_parse_count(Span text, int64_t *count);

/* `4000mb` in GiB; 0 if it is no size. */
double pbs_gibibytes(Span text);
/* `[[[days:]hours:]minutes:]seconds`, each part of any size. */
NumberStatus pbs_duration_parse(Span text, Time *time);

#endif
