/* The fastest path of the SWF reader. The archive's logs are set in columns: line after line has
 * the same length, and its fields end at the same places. Such a line needs no search at all. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SWF_COLUMNS_H
#define FRAGSIM_WORKLOADS_FORMATS_SWF_COLUMNS_H

#include "workloads/workload.h"

enum { SWF_LONGEST_LINE = 128, SWF_LANES = 8 };

typedef struct {
    size_t size;                    /* of a line with its ending; 0 if there are no columns */
    char blanks[SWF_LONGEST_LINE];  /* the one blank that each byte may be */
    char ends[SWF_LONGEST_LINE];    /* all ones just after each field */
    char id[32];                    /* all ones in the first column */
    ptrdiff_t lane_at[SWF_LANES];   /* where the eight bytes of each value start */
    uint64_t lane_bits[SWF_LANES];  /* those of them that lie in its column */
    uint64_t lane_value[SWF_LANES]; /* the bits that count in a byte */
    uint64_t lane_most[SWF_LANES];  /* the most that those may be */
} SwfColumns;

/* Takes the columns from a line that was read as a job, of up to SWF_LONGEST_LINE bytes with its
 * ending. `end` tells where its fields end, up to the status. */
void swf_columns_learn(SwfColumns *columns, Span line, const size_t *end);

/* Reads up to `most` lines from the front of an Input's block, and gives their count. It stops
 * before any that is not in these columns, or that it is not sure of. */
size_t swf_columns_read(const SwfColumns *columns, Span block, Job *jobs, size_t most);

#endif
