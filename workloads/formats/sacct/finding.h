/* Finds sacct's table below any stray lines, and tells it from other tables. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_FINDING_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_FINDING_H

#include "base/span.h"

/* True of a dump with a header, or without one. */
bool sacct_looks_like(Span start);
/* The text from the header on, or from the first row if there is no header; or an empty one. */
Span sacct_table_in(Span start);

bool sacct_is_header(Span line);
Span sacct_delimiter_in(Span names);
/* A header's cell without quotes, or the width that --format gave it. */
Span sacct_name_in(Span cell);

#endif
