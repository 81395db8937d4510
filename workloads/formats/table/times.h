/* The times in a job table's rows, and the warnings of a column that may have been misunderstood.
 */
#ifndef FRAGSIM_WORKLOADS_FORMATS_TABLE_TIMES_H
#define FRAGSIM_WORKLOADS_FORMATS_TABLE_TIMES_H

#include "workloads/formats/table/reader.h"

/* Right after the header: settles which columns give the run time and the wait. */
int table_choose_times(TableReader *reader, Error *error);
int table_read_times(TableReader *reader, Record *job, Error *error);
void table_warn_of_times(const TableReader *reader);

#endif
