/* What a job in sacct's output holds besides its cores: GPUs, memory and licences. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_REQUESTS_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_REQUESTS_H

#include "workloads/formats/sacct/rows.h"

/* Start from {0}. */
typedef struct {
    Text held;       /* by the last job, as `a+b` */
    Excerpt unknown; /* the first that the cluster file lacks, or "" */
} SacctLicences;

/* Whether the row may ask for GPUs, or for a kind of thing that no job before it did. It is quick.
 */
bool sacct_may_ask_anew(const SacctRows *rows, Span tres, Requests seen);
/* After the TRES: adds the licences, and what older columns say. Fails only for lack of memory. */
int sacct_read_requests(const SacctRows *rows, Span tres, const Workload *workload,
                        SacctLicences *licences, Record *job, Error *error);

#endif
