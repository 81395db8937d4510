/* A summary and its ranking as JSON, as CSV and for people. */
#ifndef FRAGSIM_MONITOR_STATS_TABLES_H
#define FRAGSIM_MONITOR_STATS_TABLES_H

#include "base/folders/folder.h"
#include "monitor/stats/ranking.h"

/* {"GROUP": {"METRIC": {"count": ...}}} */
int summary_write_json(Output *output, const SampleSummary *summary, Error *error);
int ranking_write_json(Output *output, const RankedGroup *rows, size_t count, Error *error);
/* ranking.csv, metrics.csv and totals.csv */
void summary_add_small_tables(Text *ranking, Text *labels, Text *totals,
                              const SampleSummary *summary, const RankedGroup *rows);
/* Adds summary.json, summary.csv, outliers.csv, ranking.csv, metrics.csv and totals.csv. */
int summary_fill_folder(Folder *folder, const SampleSummary *summary, const RankedGroup *rows,
                        Error *error);

/* These two add rows as align_columns takes them. `by` heads the column of the groups. */
void summary_add_rows(Text *out, const SampleSummary *summary, const RankedGroup *rows,
                      size_t count, const char *by);
void ranking_add_rows(Text *out, const RankedGroup *rows, size_t count, const char *by);

#endif
