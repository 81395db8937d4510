/* The fast path of the SWF reader. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SWF_VECTOR_H
#define FRAGSIM_WORKLOADS_FORMATS_SWF_VECTOR_H

#include "workloads/workload.h"

/* Takes up to `most` ordinary job lines from the front of an Input's block into room that the
 * workload has reserved, and returns their count. It stops before any line that it is not sure
 * of, so that only the portable reader decides what is an error. Needs cpu_has_vectors(). */
size_t swf_vector_read(Span *block, Workload *workload, size_t most);

#endif
