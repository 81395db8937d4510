/* The tables of `job history` for people, from its two CSV files. */
#ifndef FRAGSIM_PLOTS_REPORTS_HISTORY_TABLES_H
#define FRAGSIM_PLOTS_REPORTS_HISTORY_TABLES_H

#include "base/io/table.h"

enum { HISTORY_SUMMARY, HISTORY_PREDICTIONS, HISTORY_SOURCES };
enum { HISTORY_BY_USER, HISTORY_BY_CLASS, HISTORY_BY_MONTH, HISTORY_TIMES, HISTORY_TABLES };

/* user, class or month */
const char *history_grouping(size_t table);

/* Adds a header and rows, as html_add_table and align_columns take them, and counts the rows. */
size_t history_add_rows(Text *rows, const Table sources[HISTORY_SOURCES], size_t table);

#endif
