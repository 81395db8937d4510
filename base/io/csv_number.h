/* Numbers as spreadsheets write them: with a decimal comma, or with their thousands apart.
 * Whether `1,234` is a fraction may show only in a later row, so it is read as one, and
 * csv_numbers_check says at the end whether the file bore that out. */
#ifndef FRAGSIM_BASE_IO_CSV_NUMBER_H
#define FRAGSIM_BASE_IO_CSV_NUMBER_H

#include "base/io/csv.h"

/* The first cell of some kind; `line` is 0 if there was none. */
typedef struct {
    size_t line;
    const char *column;
    Excerpt value;
} CsvWitness;

/* Start from {.reader = ...}. The arrays are for the point, then the comma. */
typedef struct {
    const CsvReader *reader;
    CsvWitness shown[2];   /* that this is the decimal mark */
    CsvWitness doubted[2]; /* it may be, or may part thousands */
    char plain[128];
} CsvNumbers;

/* A cell of the current row as base/number.h and base/time/duration.h read it, until the next call.
 * What is no number comes back as it is. The column's name must last. */
Span csv_number(CsvNumbers *numbers, size_t position, const char *column);
/* 1, true or yes; 0, false, no or nothing. This error and the next leave the line to the caller. */
int csv_flag(CsvNumbers *numbers, size_t position, const char *column, bool *flag, Error *error);
/* Fails for a time such as `30:00`, which is minutes to Slurm and hours to a spreadsheet. */
int csv_refuse_short_clock(Span text, const char *column, Error *error);
/* After the last row. */
int csv_numbers_check(const CsvNumbers *numbers, Error *error);

#endif
