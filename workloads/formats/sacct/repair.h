/* Finds the cells of a row whose free text holds the delimiter, which sacct does not quote. */
#ifndef FRAGSIM_WORKLOADS_FORMATS_SACCT_REPAIR_H
#define FRAGSIM_WORKLOADS_FORMATS_SACCT_REPAIR_H

#include "workloads/formats/sacct/columns.h"

/* True if the pieces between the delimiters can be distributed over the columns so that each cell
 * looks as it should. Where there are several ways, the later columns get the surplus. */
bool sacct_repair(const SacctColumns *columns, Span row, Span delimiter, Span *cells);

/* Cuts off what comes before the next delimiter, or all; `more` tells which. */
Span take_piece(Span *row, Span delimiter, bool *more);

/* How often a part that is not empty occurs, without overlaps. */
size_t count_parts(Span text, Span part);

#endif
