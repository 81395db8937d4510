/* The numbers in a row of measurements. Errors leave the file and the line to the caller. */
#ifndef FRAGSIM_PROFILES_CELLS_H
#define FRAGSIM_PROFILES_CELLS_H

#include "base/io/csv_number.h"

/* From 1 to the limit. */
int cell_read_count(CsvNumbers *numbers, size_t position, const char *column, int32_t limit,
                    int32_t *count, Error *error);
/* A microsecond or more. */
int cell_read_time(CsvNumbers *numbers, size_t position, const char *column, Time *time,
                   Error *error);

#endif
