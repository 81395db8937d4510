/* A calibration's tables, as its report reads them. */
#ifndef FRAGSIM_PLOTS_REPORTS_CALIBRATE_TABLES_H
#define FRAGSIM_PLOTS_REPORTS_CALIBRATE_TABLES_H

#include "plots/reports/common/contents.h"

/* `summary` has a row for each width. A curve's rows are together, and start with the one at N. */
typedef struct {
    Table summary, counters, timeline, ceilings, failures;
    bool of_pairs; /* `summary` then has a row for each program and partner */
} CalibrationTables;

/* Start from {0}, and call calibration_tables_free whether or not it fails. */
int calibration_tables_read(CalibrationTables *tables, const Report *report, Error *error);
void calibration_tables_free(CalibrationTables *tables);

static inline bool width_is_base(const Table *summary, size_t row)
{
    return table_number(summary, row, "nodes") == table_number(summary, row, "base_nodes");
}

/* The row after the last of a row's curve. */
size_t curve_end(const Table *summary, size_t row);

/* True if two rows have the same app, class and ranks. */
bool is_same_program(const Table *table, size_t row, const Table *other, size_t other_row);
/* True if a row of another table is about this width, by the columns that it has. */
bool is_about_width(const Table *table, size_t row, const Table *summary, size_t width);
/* The mean of a counter at a width, or NAN. */
double width_counter(const CalibrationTables *tables, size_t width, const char *metric);
/* One rank's ceiling at a width, in GB/s or Gflop/s; NAN if it was not measured. */
double width_ceiling(const CalibrationTables *tables, size_t width, const char *name);

/* "mg.W, 2 ranks" */
Label program_label(const Table *table, size_t row);
/* The same of its partner. */
Label partner_label(const Table *table, size_t row);
/* Three significant digits at least, so that a small value does not read as 0. */
Label measured_label(double value);
/* The same with milliseconds at least, for a column of times. */
Label seconds_label(double seconds);
/* A counter's mean, or "absent". */
Label counter_label(double value);
/* A program, with the placement if the table has several. */
Label calibrated_curve_label(const Table *summary, size_t row);

#endif
